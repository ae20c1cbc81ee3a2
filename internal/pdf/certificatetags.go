package pdf

import (
	"regexp"
	"slices"

	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/sheet"
)

// maxSearchedElements bounds the search for a file's first heading.
const maxSearchedElements = 10_000

var numberedHeading = regexp.MustCompile(`^H[1-9]\d*$`)

// tagCertificate makes the certificate the last section of the document.
func (s *structure) tagCertificate(certificate appendix, about sheet.About) {
	if s == nil {
		return
	}
	section := s.insert(s.end(), "Sect", object.Dict{"Lang": optionalText(about.Language)})
	numbered := s.allowsNumberedHeadings()
	for i, p := range certificate.pages {
		var owners object.Array
		for number, e := range certificate.written[i].Elements {
			role, entries := string(e.Role), object.Dict{"Pg": p.ref, "K": object.Int(number)}
			if e.Role == sheet.Figure {
				entries["Alt"], entries["A"] = optionalText(e.Alt), figureLayout(object.Numbers(e.Box[:]...))
			}
			if !numbered && numberedHeading.MatchString(role) {
				role = string(sheet.Paragraph)
			}
			owners = append(owners, s.newElement(section, role, entries))
		}
		s.edit(section)["K"] = slices.Concat(s.file.Array(s.edit(section)["K"]), owners)
		p.dict["StructParents"] = s.parents.add(s.file.Add(owners))
	}
}

// allowsNumberedHeadings reports whether the file is known not to use H, which PDF/UA does not allow beside H1.
func (s *structure) allowsNumberedHeadings() bool {
	waiting := slices.Clone(s.source.List(s.source.Dict(s.root)["K"]))
	for searched := 0; len(waiting) > 0; searched++ {
		element := s.source.Dict(waiting[0])
		switch role := s.role(element); {
		case role == "H" || searched == maxSearchedElements:
			return false
		case numberedHeading.MatchString(role):
			return true
		}
		waiting = waiting[1:]
		for _, kid := range s.source.List(element["K"]) {
			if _, isContent := kid.(object.Int); !isContent && searched+len(waiting) <= maxSearchedElements {
				waiting = append(waiting, kid)
			}
		}
	}
	return true
}
