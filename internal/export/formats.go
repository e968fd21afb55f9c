package export

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Written counts the rows of an export.
type Written struct {
	Nodes int `json:"nodes"`
	Edges int `json:"edges"`
}

// JSONLines writes an object for each node, and then for each edge.
func (e *Export) JSONLines(w io.Writer) error {
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for i, t := range slices.Concat(nodes, edges) {
		kind, names := "node", append([]string{"key"}, t.names()...)
		if i >= len(nodes) {
			kind, names = "edge", append([]string{"from", "to"}, t.names()...)
		}
		row := map[string]any{kind: t.name}
		err := t.rows(e, func(values ...any) {
			for i, value := range values {
				row[names[i]] = value
			}
			_ = encoder.Encode(row) // out keeps its first error
		})
		if err := errors.Join(err, out.Flush()); err != nil {
			return err
		}
	}
	return nil
}

// CSV writes nodes/LABEL.csv and edges/TYPE.csv in a folder. It replaces none of them before all are ready.
func (e *Export) CSV(folder string) (written Written, err error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return written, err
	}
	drafts, err := os.MkdirTemp(folder, ".faultline-*")
	if err != nil {
		return written, err
	}
	defer os.RemoveAll(drafts)
	var files []string
	for i, t := range slices.Concat(nodes, edges) {
		kind, header, count := "nodes", "key:ID ", &written.Nodes
		if i >= len(nodes) {
			kind, header, count = "edges", ":START_ID :END_ID ", &written.Edges
		}
		file := filepath.Join(folder, kind, t.name+".csv")
		rows, err := e.writeCSV(filepath.Join(drafts, filepath.Base(file)), strings.Fields(header+t.columns), t)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o777)); err != nil {
			return written, err
		}
		files, *count = append(files, file), *count+rows
	}
	for _, file := range files {
		err = errors.Join(err, os.Rename(filepath.Join(drafts, filepath.Base(file)), file))
	}
	return written, err
}

func (e *Export) writeCSV(path string, header []string, t table) (rows int, err error) {
	file, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	out := csv.NewWriter(file)
	_ = out.Write(header) // out keeps its first error
	cells := make([]string, len(header))
	err = t.rows(e, func(values ...any) {
		for i, value := range values {
			cells[i] = asText(fmt.Sprint(value))
		}
		_ = out.Write(cells)
		rows++
	})
	out.Flush()
	return rows, errors.Join(err, out.Error(), file.Close())
}

// asText puts an apostrophe before what a spreadsheet would take for a formula.
// One that is there already gets another, so that taking one off gives any cell back.
func asText(cell string) string {
	if cell = strings.ToValidUTF8(cell, "\ufffd"); strings.IndexAny(cell, "=+-@\t\r\n'") == 0 {
		return "'" + cell
	}
	return cell
}
