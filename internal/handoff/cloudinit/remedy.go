package cloudinit

import (
	"cmp"
	"slices"
)

// A Remedy is a change after which a delivery is read. The zero Remedy changes nothing.
type Remedy struct {
	// Drop lists the calls to take out, and Wrap is the function to put round the given expression.
	Drop []Conversion
	Wrap Function
	// Flags is the encoding to give the config: Plain, Base64, or Unknown to leave it.
	Flags Encoding
	// Declare is the new value of the argument's EncodingKey.
	Declare string
	// Safe is set when no machine can exist yet and nothing but the resource sees the change.
	Safe bool
}

// Remedy returns the smallest change that makes the delivery readable and leaves working deliveries as they are.
func (d Delivery) Remedy() (Remedy, bool) {
	// The declaration may change only if no caller or variable chooses the value, and it is in the same object.
	declaredInMap := d.DeclaredBy == nil || d.Map != nil && d.Map.Range.Contains(d.DeclaredBy.Range)
	mayDeclare := d.Call == nil && !d.overridable && declaredInMap
	outside := func(c Conversion) bool { return !d.Given.Range.Contains(c.Call.Range) }
	for _, r := range d.candidates() {
		r.Safe = !d.Outcome.Deploys() && d.Call == nil && r.Flags == Unknown && !slices.ContainsFunc(r.Drop, outside)
		encoding := d.encodingWith(r)
		if d.Argument.outcome(encoding, d.Declared) == Read {
			return r, true
		}
		r.Declare = d.Argument.declarationFor(encoding)
		if r.Declare != "" && mayDeclare {
			return r, true
		}
	}
	return Remedy{}, false
}

// candidates returns the changes that are worth a try, smallest first.
func (d Delivery) candidates() []Remedy {
	remedies := []Remedy{{}}
	var droppable []Conversion
	for _, c := range slices.Backward(d.Conversions) {
		// A call in a module that the value only passes through serves that module's other callers too.
		atEitherEnd := c.Module == d.GivenIn || c.Module == d.Origin.Module
		if !d.overridable && (d.Given.Range.Contains(c.Call.Range) || atEitherEnd && !d.shared) {
			droppable = append(droppable, c)
			remedies = append(remedies, Remedy{Drop: []Conversion{c}})
		}
	}
	if !d.mayBeNoString {
		remedies = append(remedies, Remedy{Wrap: Encode})
	}
	maySetFlags := d.Origin.Config != nil && !d.shared
	if maySetFlags {
		remedies = append(remedies, Remedy{Flags: Plain}, Remedy{Flags: Base64})
	}
	if maySetFlags && len(droppable) == 1 {
		remedies = append(remedies, Remedy{Flags: Plain, Drop: droppable})
	}
	if !d.mayBeNoString {
		remedies = append(remedies, Remedy{Wrap: Decode})
	}
	return remedies
}

func (d Delivery) encodingWith(r Remedy) Encoding {
	conversions := slices.Clone(d.Conversions)
	if r.Wrap != "" {
		conversions = slices.Insert(conversions, d.conversionsAtGiven, Conversion{Function: r.Wrap})
	}
	conversions = slices.DeleteFunc(conversions, func(c Conversion) bool { return slices.Contains(r.Drop, c) })
	return cmp.Or(r.Flags, d.Origin.Encoding).after(conversions)
}

// Wanted returns the encodings that would be read, if the declared encoding stays as it is.
func (d Destination) Wanted() []Encoding {
	unread := func(e Encoding) bool { return d.Argument.outcome(e, d.Declared) != Read }
	return slices.DeleteFunc([]Encoding{Plain, Base64, GzipBase64}, unread)
}
