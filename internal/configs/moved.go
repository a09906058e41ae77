package configs

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A Move is a moved block, or a removed block, which has no To.
type Move struct {
	Block    *syntax.Block
	From, To addrs.Address
}

// Moves reads the module's blocks of one type, "moved" or "removed". It leaves out the malformed ones.
func (m *Module) Moves(blockType string) (moves []Move) {
	for _, file := range m.Files {
		for block := range file.Doc.BlocksOf(blockType) {
			move := Move{Block: block, From: addressIn(block, "from"), To: addressIn(block, "to")}
			if move.From != nil && (move.To != nil) == (blockType == "moved") {
				moves = append(moves, move)
			}
		}
	}
	return moves
}

func addressIn(block *syntax.Block, name string) addrs.Address {
	argument := block.Attribute(name)
	if argument == nil {
		return nil
	}
	traversal, _ := hcl.AbsTraversalForExpr(argument.Value.Code().Node())
	if address, ok := addrs.ReadAddress(traversal); ok {
		return address
	}
	return nil
}
