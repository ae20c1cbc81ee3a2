package page

import (
	"io"

	"github.com/paraph/paraph/internal/lang"
)

// Prepare does now what the first showing of a page in the stack's language would have to: it reads the templates and the messages.
func (s *Site) Prepare(name string) {
	language := lang.Language(s.settings.Language)
	if parsed, err := s.parse(name, language); err == nil { // Render reports the error
		// Templates are escaped when they first run. Without data this one then fails, and no harm is done.
		_ = parsed.ExecuteTemplate(io.Discard, "frame.html", s.framed(Page{Name: name}))
	}
	for _, l := range lang.All() {
		l.OwnName()
	}
}
