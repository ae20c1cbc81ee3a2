package adminprogram

import (
	"github.com/paraph/paraph/internal/api"
	"github.com/paraph/paraph/internal/app/admin/export"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/program/backend"
	"github.com/paraph/paraph/internal/program/services"
)

// Exporter returns what copies an account's documents to a folder.
func Exporter(b *backend.Backend, progress export.Progress) export.Exporter {
	return export.Exporter{
		Admin:     Admin(b),
		Documents: services.Documents(b), Templates: services.Templates(b), Batches: services.Batches(b), Files: b.Files, Progress: progress,
		Language: lang.English, Shapes: api.Exported{Language: lang.English},
	}
}
