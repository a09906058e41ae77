package check_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/rules"
)

func TestAResultIsMaskedBeforeAFrontEndGetsIt(t *testing.T) {
	const secret = "q7Zr4Lw9Xk2Vb8Nc5Tm1Hs6Jd3Fg0PaYeUiOoRtW"
	c := openArchive(t, "-- main.tf --\nprovider \"aws\" { secret_key = \""+secret+"\" }\n")
	c.Unverified = true
	careless := &rules.Rule{Name: "tfwire_careless", Gravest: finding.Error, Fixable: true, Check: func(p *rules.Pass) {
		m := p.Modules[0]
		at := m.Files[0].Doc.File.Range(0, 0)
		p.Report(m, finding.Finding{
			Severity: finding.Error, Range: at, Message: secret, Help: secret, Label: secret,
			Related: []finding.Related{{Message: secret, Range: at}},
			Fix:     &finding.Fix{Title: secret, Edits: []text.Edit{text.Replace(at, "# "+secret+"\n")}},
		})
		panic(secret)
	}}
	result, err := check.NewSession(careless).Check(c.Request)
	if err != nil {
		t.Fatal(err)
	}
	f := result.Findings[0]
	for _, shown := range []string{
		f.Message, f.Help, f.Label, f.Related[0].Message, f.Fix.Title, f.Fix.Edits[0].Text,
		fmt.Sprint(result.Failures), fmt.Sprint(result.Skipped), result.Mask.Text(secret),
	} {
		if strings.Contains(shown, secret) || !strings.Contains(shown, finding.Stars) {
			t.Errorf("got %q", shown)
		}
	}
	if !f.Fix.Masked {
		t.Error("the fix does not say that its edits are masked")
	}
}

func TestNoFixCopiesACredentialIntoAnotherFile(t *testing.T) {
	for line, offered := range map[string]bool{`# token = "reed-7-moss-8"`: false, `# region = "eu-west-1"`: true} {
		c := openArchive(t, "-- main.tf --\n"+line+"\n")
		c.Unverified = true
		copying := &rules.Rule{Name: "tfwire_copying", Gravest: finding.Error, Fixable: true, Check: func(p *rules.Pass) {
			m := p.Modules[0]
			fix := &finding.Fix{Edits: []text.Edit{text.CreateFile(filepath.Join(m.Dir, "new.tf"), line)}}
			p.Report(m, finding.Finding{Severity: finding.Error, Range: m.Files[0].Doc.File.Range(0, 0), Fix: fix})
		}}
		result, err := check.NewSession(copying).Check(c.Request)
		if err != nil {
			t.Fatal(err)
		}
		if fix := result.Findings[0].Fix; (fix != nil) != offered {
			t.Errorf("%s: the fix is %+v", line, fix)
		}
	}
}
