lobatto_module(basis lobatto_base Basix::basix)
