package topology

import (
	"fmt"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"graftsim/internal/units"
)

// The parser builds a whole syntax tree, so DOT has lower limits.
const (
	maxDOTBytes = 32_000_000
	maxDOTWords = 2_500_000
)

// dotWalker gathers nodes from the syntax tree. They are added last, because
// any later statement may give a node more attributes.
type dotWalker struct {
	*draft
	nodes []attributes // in the builder's order
}

// dotScope is the default attributes in force, and the nodes named so far.
type dotScope struct {
	node, edge attributes
	members    []string
}

func (d *draft) readDOT(text string) error {
	if len(text) > maxDOTBytes {
		return fmt.Errorf("%s: larger than the limit of %s for DOT", d.path, units.FormatBytes(maxDOTBytes))
	}
	if offset, err := checkDOTLimits(text); err != nil {
		return d.at((&lineCounter{text: text}).lineAt(offset), err)
	}
	// The lexer needs a newline to end a last comment.
	file, err := dot.ParseString(text + "\n")
	if err == nil {
		err = (&dotWalker{draft: d}).file(file)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d.path, err)
	}
	return nil
}

// checkDOTLimits refuses what would take the parser too deep or too long.
func checkDOTLimits(text string) (offset int, err error) {
	depth, words := 0, 0
	for offset < len(text) {
		if !strings.ContainsRune(" \t\r\n;,=[]}->", rune(text[offset])) {
			if words++; words > maxDOTWords {
				return offset, fmt.Errorf("more than the limit of %d names and values for DOT", maxDOTWords)
			}
		}
		switch text[offset] {
		case '{':
			if depth++; depth > maxNesting {
				return offset, errNesting
			}
		case '}':
			depth--
		}
		offset += dotTokenLength(text[offset:])
	}
	if depth > 0 {
		return offset, errCutOff
	}
	return offset, nil
}

// dotTokenLength returns the length of the word, string or comment that starts the
// text, or else 1.
func dotTokenLength(text string) int {
	through := func(end string) int {
		if at := strings.Index(text[1:], end); at >= 0 {
			return 1 + at + len(end)
		}
		return len(text)
	}
	switch {
	case text[0] == '#' || strings.HasPrefix(text, "//"):
		return through("\n")
	case strings.HasPrefix(text, "/*"):
		return through("*/")
	case text[0] == '"':
		length := 1
		for ; length < len(text) && text[length] != '"'; length++ {
			if text[length] == '\\' {
				length++
			}
		}
		return length + 1
	case text[0] == '<':
		length := 1
		for open := 1; length < len(text) && open > 0; length++ {
			switch text[length] {
			case '<':
				open++
			case '>':
				open--
			}
		}
		return length
	}
	return max(1, len(text)-len(strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r)
	})))
}

func (w *dotWalker) file(file *ast.File) error {
	if len(file.Graphs) != 1 {
		return errSecondGraph
	}
	w.directed = file.Graphs[0].Directed
	if err := w.statements(file.Graphs[0].Stmts, &dotScope{}); err != nil {
		return err
	}
	for i := range w.nodes {
		node := &w.nodes[i]
		node[attrID] = w.routers[i].ID
		if err := w.addNode(node); err != nil {
			return fmt.Errorf("node %q: %w", node[attrID], err)
		}
	}
	return nil
}

func (w *dotWalker) statements(statements []ast.Stmt, scope *dotScope) (err error) {
	for _, statement := range statements {
		switch s := statement.(type) {
		case *ast.NodeStmt:
			err = w.node(s.Node, s.Attrs, scope)
		case *ast.EdgeStmt:
			err = w.edges(s, scope)
		case *ast.Subgraph:
			_, err = w.vertex(s, scope)
		case *ast.AttrStmt:
			switch s.Kind {
			case ast.NodeKind:
				setDOT(&scope.node, s.Attrs)
			case ast.EdgeKind:
				setDOT(&scope.edge, s.Attrs)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *dotWalker) node(node *ast.Node, attrs []*ast.Attr, scope *dotScope) error {
	at, err := w.mention(unquoteDOT(node.ID))
	if err != nil {
		return err
	}
	if at == len(w.nodes) {
		w.nodes = append(w.nodes, scope.node)
	}
	setDOT(&w.nodes[at], attrs)
	scope.members = append(scope.members, w.routers[at].ID)
	return nil
}

// vertex returns the nodes at one end of an edge: one, or a whole subgraph.
func (w *dotWalker) vertex(vertex ast.Vertex, scope *dotScope) (members []string, err error) {
	before := len(scope.members)
	switch v := vertex.(type) {
	case *ast.Node:
		err = w.node(v, nil, scope)
	case *ast.Subgraph:
		inner := *scope
		err = w.statements(v.Stmts, &inner)
		scope.members = inner.members
	}
	return scope.members[before:], err
}

func (w *dotWalker) edges(s *ast.EdgeStmt, scope *dotScope) error {
	var a attributes
	setDOT(&a, s.Attrs)
	a.inherit(scope.edge)
	sources, err := w.vertex(s.From, scope)
	for edge := s.To; edge != nil && err == nil; edge = edge.To {
		var targets []string
		if targets, err = w.vertex(edge.Vertex, scope); err != nil {
			break
		}
		for pair := range len(sources) * len(targets) {
			a[attrSource], a[attrTarget] = sources[pair/len(targets)], targets[pair%len(targets)]
			if err := w.addEdge(&a); err != nil {
				return fmt.Errorf("edge %q -- %q: %w", a[attrSource], a[attrTarget], err)
			}
		}
		sources = targets
	}
	return err
}

// setDOT leaves out HTML labels, and those that repeat the node's id with \N.
func setDOT(a *attributes, attrs []*ast.Attr) {
	for _, attr := range attrs {
		value := attr.Val
		if strings.HasPrefix(value, "<") || strings.Contains(strings.ReplaceAll(value, `\\`, ""), `\N`) {
			value = ""
		}
		a.set(unquoteDOT(attr.Key), unquoteDOT(value))
	}
}

var (
	dotEscapes   = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	dotUnescapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, "\\\n", "", "\\\r\n", "", `\n`, " ", `\l`, " ", `\r`, " ")
)

func quoteDOT(text string) string { return `"` + dotEscapes.Replace(text) + `"` }

func unquoteDOT(id string) string {
	if len(id) >= 2 && id[0] == '"' {
		return dotUnescapes.Replace(id[1 : len(id)-1])
	}
	return id
}

func (n *Network) writeDOT(w *strings.Builder) {
	attrs := func(names, values []string) {
		var list []string
		for i, value := range values {
			if value != "" {
				list = append(list, names[i]+"="+quoteDOT(value))
			}
		}
		if len(list) > 0 {
			fmt.Fprintf(w, " [%s]", strings.Join(list, ", "))
		}
		w.WriteString(";\n")
	}
	w.WriteString("graph {\n")
	axes := n.coordinateNames()
	for _, router := range n.Routers {
		w.WriteString("  " + quoteDOT(router.fileID()))
		at, label := router.coordinates(), ""
		if router.ID != "" {
			label = router.Name
		}
		attrs([]string{"label", axes[0], axes[1]}, []string{label, at[0], at[1]})
	}
	for _, link := range n.Links {
		w.WriteString("  " + quoteDOT(n.Routers[link.A].fileID()) + " -- " + quoteDOT(n.Routers[link.B].fileID()))
		values := link.values()
		attrs(linkValueNames[:], values[:])
	}
	w.WriteString("}\n")
}
