package redirect

import "strings"

// scriptRoot is the folder in which Unreal keeps modules.
const scriptRoot = "/Script/"

// trimScript turns "/Script/Mod.Name" into "Mod.Name".
func trimScript(name string) string {
	if len(name) >= len(scriptRoot) && strings.EqualFold(name[:len(scriptRoot)], scriptRoot) {
		return name[len(scriptRoot):]
	}
	return name
}

// split cuts a name at its last dot. The first part is "" if there is none.
func split(name string) (first, last string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

// inModuleOf gives name the module of other, unless it has its own.
func inModuleOf(other, name string) string {
	if module, _ := split(other); module != "" && !strings.Contains(name, ".") {
		return module + "." + name
	}
	return name
}

// packagePath completes a package's name. One that is no path is put in the
// folder of sibling.
func packagePath(name, sibling string) string {
	if module := trimScript(name); module != name {
		return scriptRoot + module
	}
	if !strings.HasPrefix(name, "/") {
		return sibling[:strings.LastIndexByte(sibling, '/')+1] + name
	}
	// Unreal's editor copies the path of the asset /A/B as /A/B.B.
	if path, object := split(name); strings.HasSuffix(path, "/"+object) {
		return path
	}
	return name
}

// bareMember turns "EColor::Red" into "Red".
func bareMember(name string) string {
	if _, bare, ok := strings.Cut(name, "::"); ok {
		name = bare
	}
	return strings.TrimSpace(name)
}

// trimWildcards turns "Pro..." into "Pro".
func trimWildcards(name string) string {
	return strings.TrimSuffix(strings.TrimPrefix(name, wildcard), wildcard)
}
