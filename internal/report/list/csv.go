package list

import (
	"encoding/csv"
	"io"
	"regexp"

	"github.com/tfwire/tfwire/internal/report"
)

func (v *Inventory) writeCSV(w io.Writer) error {
	records := [][]string{{"source", "root", "kind", "engine", "constraint", "locked"}}
	for _, p := range v.Providers {
		for _, use := range p.Roots {
			record := []string{p.Source, use.Dir, use.Kind, string(use.Engine), use.Constraint, use.Locked}
			for i, cell := range record {
				record[i] = asText(cell)
			}
			records = append(records, record)
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

var (
	// formula matches the start of one. In many languages a spreadsheet starts a cell after a semicolon too.
	formula = regexp.MustCompile(`(^|;)([\s\pZ"]*[=+\-@＝＋－＠])`)
	// numberOrDate matches what a spreadsheet would convert, such as a directory that is named for an account or a month.
	numberOrDate = regexp.MustCompile(`^\s*(\d*\.?\d+([eE][+-]?\d+)?%?|\d+([-/:]\d+){1,2})\s*$`)
)

// asText puts an apostrophe before what a spreadsheet would otherwise run or convert.
func asText(cell string) string {
	cell = report.EscapeLine(cell)
	if numberOrDate.MatchString(cell) {
		return "'" + cell
	}
	return formula.ReplaceAllString(cell, "$1'$2")
}
