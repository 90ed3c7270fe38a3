package load

import (
	"fmt"

	"graftsim/internal/table"
	"graftsim/protocols/setup"
	"graftsim/scenarios/internal/spec"
)

const maxHostsBytes = 256 << 20

// hostList is a hosts file, with its routers still by name.
type hostList struct {
	path  string
	hosts []hostRow
}

type hostRow struct {
	name, router string
	line         int
}

func readHosts(path string) (*hostList, []string, error) {
	rows, err := table.Open(path, maxHostsBytes, table.Column{Name: "host"}, table.Column{Name: "router"})
	if err != nil {
		return nil, nil, err
	}
	defer rows.Close()
	list, lines := &hostList{path: path}, map[string]int{}
	for rows.Next() {
		host := hostRow{line: rows.Line()}
		if host.name, err = rows.Name(0); err != nil {
			return nil, nil, err
		}
		if host.router, err = rows.Name(1); err != nil {
			return nil, nil, err
		}
		if line, twice := lines[host.name]; twice {
			return nil, nil, rows.Errorf("host %.60q is on line %d too", host.name, line)
		}
		if len(list.hosts) == spec.MaxHosts {
			return nil, nil, rows.Errorf("more than %d hosts", spec.MaxHosts)
		}
		list.hosts, lines[host.name] = append(list.hosts, host), host.line
	}
	if err := rows.Err(); err != nil {
		return nil, nil, err
	}
	if len(list.hosts) == 0 {
		return nil, nil, fmt.Errorf("%s: the file lists no hosts", path)
	}
	return list, unusedColumns(path, rows), nil
}

func (l *hostList) place(n *network) ([]setup.Host, error) {
	placed := make([]setup.Host, len(l.hosts))
	for i, host := range l.hosts {
		router, err := n.find(host.router)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", l.path, host.line, err)
		}
		placed[i] = setup.Host{Name: host.name, Router: router}
	}
	return placed, nil
}
