package refactor

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/handoff/cloudinit"
	"github.com/tfwire/tfwire/internal/rewrite"
)

// LetFirstLineDecide removes a part's content_type and makes sure that its first line names its format,
// so that the two cannot disagree again. It returns nil if that would not help.
func LetFirstLineDecide(part cloudinit.Part) *finding.Fix {
	if part.RightType == "" || part.HasBOM { // a byte order mark hides the first line from cloud-init
		return nil
	}
	p := new(rewrite.Plan)
	var titles []string
	if part.Type != cloudinit.TextPlain {
		p.RemoveValue(part.TypeArgument.Range(), &part.TypeArgument.Value)
		titles = append(titles, "remove content_type")
	}
	if part.Marker == cloudinit.NoMarker {
		p.PrependLine(&part.Content.Value, string(cloudinit.ConfigMarker))
		titles = append(titles, "start the content with "+string(cloudinit.ConfigMarker))
	}
	return p.Fix(strings.Join(titles, " and "), false)
}

// CorrectEncoding carries out the remedy of a delivery. It returns nil if there is none.
func CorrectEncoding(d cloudinit.Delivery) *finding.Fix {
	remedy, ok := d.Remedy()
	if !ok {
		return nil
	}
	p := new(Plan)
	var titles []string
	for _, c := range remedy.Drop {
		p.RemoveCall(c.Call, c.Argument, string(c.Function))
		titles = append(titles, "remove "+string(c.Function))
	}
	if remedy.Wrap != "" {
		p.AddCall(d.Given, string(remedy.Wrap))
		titles = append(titles, "add "+string(remedy.Wrap))
	}
	if remedy.Flags != cloudinit.Unknown {
		base64 := strconv.FormatBool(remedy.Flags == cloudinit.Base64)
		p.SetArguments(d.Origin.Config.Block,
			rewrite.Item{Key: cloudinit.GzipFlag, Value: rewrite.Literal("false")},
			rewrite.Item{Key: cloudinit.Base64Flag, Value: rewrite.Literal(base64)})
		titles = append(titles, "set gzip = false and base64_encode = "+base64)
	}
	if remedy.Declare != "" {
		p.declareEncoding(d.Destination, remedy.Declare)
		titles = append(titles, fmt.Sprintf("set %q to %q", d.Argument.EncodingKey, remedy.Declare))
	}
	return p.Fix(strings.Join(titles, ", and "), remedy.Safe)
}

func (p *Plan) declareEncoding(to cloudinit.Destination, encoding string) {
	key := to.Argument.EncodingKey
	needsQuotes := strings.Contains(key, ".") || strings.Contains(to.Map.Range.Text(), strconv.Quote(to.Argument.Key))
	switch inJSON := strings.HasSuffix(to.Map.Range.File.Path, ".json"); {
	case inJSON && !to.Map.IsJSON():
		p.Abandon() // the map is native code inside a string
	case to.DeclaredBy != nil:
		p.Set(to.DeclaredBy, rewrite.String(encoding))
	case !inJSON && needsQuotes:
		p.AppendToObject(to.Map, stringItem(strconv.Quote(key), encoding))
	default:
		p.AppendToObject(to.Map, stringItem(key, encoding))
	}
}
