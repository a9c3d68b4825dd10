repo:
  namespace: lobatto
  api: v2.0
