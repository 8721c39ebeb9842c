package metastoretest

import (
	api "github.com/beltran/gohive/hive_metastore"
)

// getFunctions ignores the pattern.
func (s *store) getFunctions(a *api.ThriftHiveMetastoreGetFunctionsArgs, r *api.ThriftHiveMetastoreGetFunctionsResult) error {
	r.Success = []string{}
	for _, function := range s.functions {
		if function.DbName == a.DbName {
			r.Success = append(r.Success, function.FunctionName)
		}
	}
	return nil
}

func (s *store) getFunction(a *api.ThriftHiveMetastoreGetFunctionArgs, r *api.ThriftHiveMetastoreGetFunctionResult) error {
	r.Success = s.functions[fullName(a.DbName, a.FuncName)]
	if r.Success == nil {
		return &api.NoSuchObjectException{Message: "Function " + a.FuncName + " does not exist"}
	}
	return nil
}

func (s *store) createFunction(a *api.ThriftHiveMetastoreCreateFunctionArgs, _ *api.ThriftHiveMetastoreCreateFunctionResult) error {
	name := fullName(a.Func.DbName, a.Func.FunctionName)
	if s.functions[name] != nil {
		return &api.AlreadyExistsException{Message: "Function " + name + " already exists"}
	}
	s.functions[name] = a.Func
	return nil
}

func (s *store) dropFunction(a *api.ThriftHiveMetastoreDropFunctionArgs, _ *api.ThriftHiveMetastoreDropFunctionResult) error {
	delete(s.functions, fullName(a.DbName, a.FuncName))
	return nil
}
