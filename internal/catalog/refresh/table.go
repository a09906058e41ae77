package refresh

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// none stands in a column that has no value.
const none = "-"

var (
	providerColumns = []string{"source", "status", "successor", "preferred", "evidence"}
	registryColumns = []string{"source", "only_in", "alias_of", "evidence"}
)

// A row has its values by column name.
type row map[string]string

// credit adds a piece of evidence to those that the row has.
func (r row) credit(id string) {
	if !slices.Contains(strings.Split(r["evidence"], ","), id) {
		r["evidence"] = strings.TrimPrefix(r["evidence"]+","+id, ",")
	}
}

// A table is one of the catalog's tab-separated files.
type table struct {
	path    string
	columns []string
	rows    map[string]row // by source
}

func readTable(path string, columns []string) (*table, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
	if lines[0] != strings.Join(columns, "\t") {
		return nil, fmt.Errorf("%s:1: the columns must be %s", path, strings.Join(columns, ", "))
	}
	t := &table{path, columns, map[string]row{}}
	for i, line := range lines[1:] {
		values := strings.Split(line, "\t")
		switch source := values[0]; {
		case len(values) != len(columns):
			return nil, fmt.Errorf("%s:%d: %d columns, not %d", path, i+2, len(values), len(columns))
		case !sourcePattern.MatchString(source):
			return nil, fmt.Errorf("%s:%d: %q is not a lower-case namespace/type", path, i+2, source)
		case t.rows[source] != nil:
			return nil, fmt.Errorf("%s:%d: %s is listed twice", path, i+2, source)
		}
		r := row{}
		for j, column := range columns {
			r[column] = values[j]
		}
		t.rows[values[0]] = r
	}
	return t, nil
}

func (t *table) write() error {
	lines := []string{strings.Join(t.columns, "\t")}
	for _, source := range slices.Sorted(maps.Keys(t.rows)) {
		var values []string
		for _, column := range t.columns {
			values = append(values, t.rows[source][column])
		}
		lines = append(lines, strings.Join(values, "\t"))
	}
	return os.WriteFile(t.path, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}
