package cloudinit

import "slices"

// A Remedy is a change after which a delivery is read. The zero Remedy changes nothing.
type Remedy struct {
	// Drop holds the steps to take out, and Wrap is the function to put round the entry.
	Drop []Step
	Wrap Function
	// Flags is the encoding to give the config: Plain, Base64, or Unknown to leave it.
	Flags Encoding
	// Label is the new value of the inlet's LabelKey.
	Label string
}

// Remedy returns the smallest change that mends the delivery and touches no value that is read already.
func (d Delivery) Remedy() (Remedy, bool) {
	var drops, others []Remedy
	var all []Step
	for _, step := range slices.Backward(d.Steps) {
		if d.overridable {
			break
		}
		// A step in a module that the value only passes through serves that module's other callers too.
		if d.Entry.Range.Contains(step.Call.Range) || !d.Shared && (step.Module == d.EntryModule || step.Module == d.Config.Module) {
			drops, all = append(drops, Remedy{Drop: []Step{step}}), append(all, step)
		}
	}
	if !d.loose {
		others = append(others, Remedy{Wrap: Encode})
	}
	if !d.Shared {
		others = append(others, Remedy{Flags: Plain}, Remedy{Flags: Base64})
	}
	if !d.Shared && len(all) == 1 {
		others = append(others, Remedy{Flags: Plain, Drop: all})
	}
	if !d.loose {
		others = append(others, Remedy{Wrap: Decode})
	}
	// The label is the consumer's own only if no caller chooses the value and no other map lends it.
	mayLabel := d.Call == nil && !d.overridable && (d.LabelValue == nil || d.Map != nil && d.Map.Range.Contains(d.LabelValue.Range))
	for _, r := range slices.Concat([]Remedy{{}}, drops, others) {
		encoding := d.encodingWith(r)
		if d.Inlet.fate(encoding, d.Label) == Read {
			return r, true
		}
		if r.Label = d.Inlet.labelFor(encoding); r.Label != "" && mayLabel {
			return r, true
		}
	}
	return Remedy{}, false
}

func (d Delivery) encodingWith(r Remedy) Encoding {
	steps := slices.Clone(d.Steps)
	if r.Wrap != "" {
		steps = slices.Insert(steps, d.beforeEntry, Step{Function: r.Wrap})
	}
	steps = slices.DeleteFunc(steps, func(step Step) bool { return slices.Contains(r.Drop, step) })
	if r.Flags != Unknown {
		return r.Flags.after(steps)
	}
	return d.Config.Encoding().after(steps)
}

// Wanted returns the encodings that the site reads under its present label.
func (s Site) Wanted() []Encoding {
	return slices.DeleteFunc([]Encoding{Plain, Base64, GzipBase64}, func(e Encoding) bool { return s.Inlet.fate(e, s.Label) != Read })
}
