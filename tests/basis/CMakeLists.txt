lobatto_test(basis LIBRARIES lobatto_basis)
