package topology

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// nodeLinkParser streams NetworkX's node-link JSON.
type nodeLinkParser struct {
	*draft
	json               *json.Decoder
	nodes              int
	hasNodes, hasLinks bool
}

func (d *draft) readNodeLink(text string) error {
	d.Closed = true
	p := &nodeLinkParser{draft: d, json: json.NewDecoder(strings.NewReader(text))}
	err := p.object(p.topLevel)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errCutOff
	}
	offset := int(p.json.InputOffset())
	switch {
	case err != nil:
	case strings.TrimSpace(text[offset:]) != "":
		err = errors.New("more text follows the graph")
	case !p.hasNodes || !p.hasLinks:
		err = errors.New(`node-link JSON needs a list "nodes" and a list "links" or "edges"`)
	}
	return d.at((&lineCounter{text: text}).lineAt(offset), err)
}

// enclosed calls item for each thing between an opening bracket and its match.
func (p *nodeLinkParser) enclosed(bracket json.Delim, item func() error) error {
	token, err := p.json.Token()
	if err == nil && token != bracket {
		return fmt.Errorf("found %.40q where node-link JSON has %q", fmt.Sprint(token), bracket.String())
	}
	for err == nil && p.json.More() {
		err = item()
	}
	if err == nil {
		_, err = p.json.Token()
	}
	return err
}

// object calls member for each key, to read that key's value.
func (p *nodeLinkParser) object(member func(key string) error) error {
	return p.enclosed('{', func() error {
		key, err := p.json.Token()
		if err != nil {
			return err
		}
		return member(fmt.Sprint(key))
	})
}

func (p *nodeLinkParser) topLevel(key string) error {
	switch key = strings.ToLower(key); key {
	case "nodes":
		p.hasNodes = true
		return p.items(func(a *attributes) error {
			// Links refer to a node without an id by its place in the list.
			a[attrID] = cmp.Or(a[attrID], strconv.Itoa(p.nodes))
			p.nodes++
			return p.addNode(a)
		})
	case "links", "edges":
		p.hasLinks = true
		return p.items(p.addEdge)
	}
	value, err := p.value()
	p.directed = p.directed || key == "directed" && value == "true"
	return err
}

func (p *nodeLinkParser) items(add func(*attributes) error) error {
	return p.enclosed('[', func() error {
		var a attributes
		err := p.object(func(key string) error {
			value, err := p.value()
			a.set(key, value)
			return err
		})
		if err != nil {
			return err
		}
		return add(&a)
	})
}

// value returns a string's content, nothing for null, and other values as
// compact JSON, which makes a name of an id such as [0, 1].
func (p *nodeLinkParser) value() (text string, err error) {
	var raw json.RawMessage
	if err := p.json.Decode(&raw); err != nil {
		return "", err
	}
	if raw[0] == '"' || raw[0] == 'n' {
		err = json.Unmarshal(raw, &text)
		return text, err
	}
	var compact bytes.Buffer
	err = json.Compact(&compact, raw)
	// A tool that holds ids as floats writes 7 as 7.0.
	return strings.TrimSuffix(compact.String(), ".0"), err
}
