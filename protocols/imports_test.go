package protocols

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"graftsim/protocols/internal/architecture"
	"graftsim/protocols/internal/multicast"
)

// modulePackages returns the module's packages by their path within it, with their imports from it alone. Tests are left out.
func modulePackages(t *testing.T) map[string]*build.Package {
	t.Helper()
	packages := map[string]*build.Package{}
	err := filepath.WalkDir("..", func(dir string, d fs.DirEntry, err error) error {
		if err != nil || !d.IsDir() {
			return err
		}
		name := strings.TrimPrefix(filepath.ToSlash(dir), "../")
		if name == "docs" || d.Name() == "testdata" || name != ".." && strings.HasPrefix(d.Name(), ".") {
			return fs.SkipDir
		}
		if p, err := build.ImportDir(dir, 0); err == nil {
			p.Imports = slices.DeleteFunc(p.Imports, func(i string) bool { return !strings.HasPrefix(i, "graftsim/") })
			for i := range p.Imports {
				p.Imports[i] = strings.TrimPrefix(p.Imports[i], "graftsim/")
			}
			packages[name] = p
		}
		return nil
	})
	if err != nil || packages["protocols/internal/network"] == nil {
		t.Fatalf("found %d packages: %v", len(packages), err)
	}
	return packages
}

func isUnder(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
}

func TestImportsGoOneWay(t *testing.T) {
	t.Parallel()
	layers := map[string]int{"internal": 0, "engine": 1, "topology": 1, "protocols": 2, "results": 3, "scenarios": 4, "cmd": 5}
	for name, p := range modulePackages(t) {
		from, _, _ := strings.Cut(name, "/")
		for _, imported := range p.Imports {
			if to, _, _ := strings.Cut(imported, "/"); to != from && layers[to] >= layers[from] {
				t.Errorf("%s imports %s, which is not below it", name, imported)
			}
		}
	}
}

func TestAPartSeesNeitherTheNetworkNorTheObserver(t *testing.T) {
	t.Parallel()
	const in = "protocols/internal/"
	parts := []string{
		"protocols/router", "protocols/strategy", in + "multicast", in + "routing", in + "forwarding", in + "node",
		in + "hosts", in + "grouping",
	}
	for name, p := range modulePackages(t) {
		for _, imported := range p.Imports {
			if isUnder(name, parts...) && isUnder(imported, in+"network", in+"observe") {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}

func TestOnlyItsListImportsAProtocolOrAnArchitecture(t *testing.T) {
	t.Parallel()
	packages := modulePackages(t)
	for list, folder := range map[string]string{
		"protocols/internal/multicast": "protocols/internal/multicast", "protocols/internal/architecture": "protocols/internal/hosts",
	} {
		listed := slices.DeleteFunc(slices.Clone(packages[list].Imports), func(i string) bool { return path.Dir(i) != folder })
		if len(listed) < 3 {
			t.Errorf("%s lists only %v", list, listed)
		}
		for name, p := range packages {
			for _, imported := range p.Imports {
				if name != list && slices.Contains(listed, imported) {
					t.Errorf("%s imports %s, which only %s may", name, imported, list)
				}
			}
		}
	}
}

func TestNoPartIsNamedOutsideItsFolder(t *testing.T) {
	t.Parallel()
	var protocols, architectures, architectureKeys []string
	for _, part := range multicast.Protocols() {
		protocols = append(protocols, string(part.Name))
	}
	for _, kind := range architecture.Kinds() {
		architectures = append(architectures, kind.Name)
	}
	for _, k := range architecture.Keys() {
		architectureKeys = append(architectureKeys, k.Row().Name)
	}
	for name, p := range modulePackages(t) {
		if strings.HasSuffix(name, "test") {
			continue // the fakes and fixtures of tests
		}
		var foreign, keys []string
		// The distance-vector routing that any protocol may use is DVMRP's, and its keys and messages are called so.
		if !isUnder(name, "protocols/internal/multicast", "protocols/internal/routing") {
			foreign = protocols
		}
		// The papers' formulas are for architectures of their own, whether or not those are simulated.
		if !isUnder(name, "protocols/internal/hosts", "results/internal/papers") {
			foreign, keys = slices.Concat(foreign, architectures), architectureKeys
		}
		for _, file := range p.GoFiles {
			for _, text := range stringsIn(t, filepath.Join(p.Dir, file)) {
				if before, _, _ := strings.Cut(text, "."); slices.Contains(foreign, before) || slices.Contains(keys, text) {
					t.Errorf("%s/%s names %q", name, file, text)
				}
			}
		}
	}
}

func stringsIn(t *testing.T, file string) (texts []string) {
	t.Helper()
	syntax, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for n := range ast.Preorder(syntax) {
		if literal, is := n.(*ast.BasicLit); is && literal.Kind == token.STRING {
			texts = append(texts, strings.Trim(literal.Value, "\"`"))
		}
	}
	return texts
}
