package adminprogram

import (
	"io"

	"github.com/paraph/paraph/internal/app/admin/erase"
	"github.com/paraph/paraph/internal/program/backend"
	"github.com/paraph/paraph/internal/program/workflow"
)

// Eraser returns what erases in the stack, and tells log of each step that takes long.
func Eraser(b *backend.Backend, log io.Writer) erase.Eraser {
	return erase.Eraser{Store: b.Store, Files: b.Files, Keyring: b.Keyring, Wake: workflowprogram.Workflow(b).Wake, Now: b.Now, Log: log}
}
