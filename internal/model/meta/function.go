package meta

// Function is what CREATE FUNCTION and CREATE MACRO have said of a name. It has a class, stand-ins, or both.
type Function struct {
	Database, Name string
	Class          string
	Resources      []Resource
	// StandIns holds a CREATE MACRO statement for each signature. They are called in place of the class.
	StandIns []string
}

// Resource is a file that a function's class needs.
type Resource struct {
	Kind string // jar, file or archive
	URI  string
}

// FullName is database.function.
func (f *Function) FullName() string { return f.Database + "." + f.Name }

// Jars lists the resources that hold classes.
func (f *Function) Jars() []string {
	var jars []string
	for _, resource := range f.Resources {
		if resource.Kind == "jar" {
			jars = append(jars, resource.URI)
		}
	}
	return jars
}
