package faults

import (
	"bytes"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/paraph/paraph/e2e/rig"
)

const (
	entriesKept invariant = "saved entries, values and attachments come back as they were given"
	pagesShown  invariant = "a page comes with its picture and its text"
)

const attachmentName = "passport.pdf"

// scanPatience is the least time after which Paraph may give up on an attachment's scan: five retries, a minute apart.
const scanPatience = 5 * time.Minute

// attachment is a signer's file. Its id is empty until an upload has arrived.
type attachment struct {
	fieldID, id string
	uploadedAt  time.Time
}

// open reads the signer's fields, and fills them in.
func (s *story) open(who *signer) bool {
	r, ok := s.request(http.MethodGet, who.link, nil, nil, http.StatusOK)
	if !ok {
		return false
	}
	var visit struct {
		Fields []struct {
			ID, Name, Option string
			Type             string `json:"field_type"`
		}
	}
	r.Into(&visit)
	who.entries = []rig.J{}
	for _, f := range visit.Fields {
		switch answer, given := who.answers[f.Name]; {
		case f.Type == "signature":
			who.entries = append(who.entries, rig.J{"id": f.ID, "text": who.mark})
		case f.Type == "attachment":
			who.attachment.fieldID = f.ID
		case f.Type == "checkbox" || f.Type == "radio":
			who.entries = append(who.entries, rig.J{"id": f.ID, "checked": answer == true || answer == f.Option})
		case given:
			who.entries = append(who.entries, rig.J{"id": f.ID, "text": answer})
		}
	}
	return true
}

func (s *story) reportViewed(who *signer) bool {
	_, ok := s.request(http.MethodPost, who.link+"/viewed", nil, nil, http.StatusNoContent)
	return ok
}

func (s *story) viewPage(who *signer) bool {
	picture, ok := s.request(http.MethodGet, who.link+"/pages/1?width=800", nil, nil, http.StatusOK)
	if !ok {
		return false
	}
	content, ok := s.request(http.MethodGet, who.link+"/pages/1/content", nil, nil, http.StatusOK)
	if !ok {
		return false
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(picture.Body))
	if err != nil || size.Width != 800 || !strings.Contains(content.Text("text"), "page 1") {
		s.find(pagesShown, "the picture is %d wide (%v), and the content is %s", size.Width, err, content.Body)
	}
	s.counts.add("pages viewed")
	return true
}

func (s *story) save(who *signer) bool {
	_, ok := s.request(http.MethodPost, who.link+"/entries", rig.J{"fields": who.entries}, nil, http.StatusOK)
	return ok
}

func (s *story) hasSaved(who *signer) bool {
	r, ok := s.request(http.MethodGet, who.link+"/entries", nil, nil, http.StatusOK)
	if !ok {
		return false
	}
	var saved struct{ Fields []rig.J }
	r.Into(&saved)
	for _, entry := range who.entries {
		same := func(kept rig.J) bool {
			return kept["id"] == entry["id"] && kept["text"] == entry["text"] && kept["checked"] == entry["checked"]
		}
		if entry["checked"] != false && !slices.ContainsFunc(saved.Fields, same) {
			s.find(entriesKept, "%v is not among the saved entries: %s", entry, r.Body)
		}
	}
	s.counts.add("saved entries read back")
	return true
}

func (s *story) hasNothingSaved(who *signer) bool {
	r, ok := s.request(http.MethodGet, who.link+"/entries", nil, nil, http.StatusOK)
	if ok && len(r.List("fields")) > 0 {
		s.find(entriesKept, "another person's entries came with the turn: %s", r.Body)
	}
	return ok
}

// attach uploads a file and waits for its scan. As a signer would, it uploads again if Paraph has given up on the scan.
func (s *story) attach(who *signer) bool {
	a := &who.attachment
	if a.id == "" {
		file := rig.J{"field_id": a.fieldID, "filename": attachmentName, "size_bytes": len(tinyPDF)}
		begun, ok := s.request(http.MethodPost, who.link+"/attachments", file, nil, http.StatusCreated)
		if !ok || !s.put(begun, "", tinyPDF) {
			return false
		}
		a.id, a.uploadedAt = begun.Text("attachment_id"), s.stack.Now()
	}
	r, ok := s.request(http.MethodPost, who.link+"/attachments/"+a.id+"/complete", nil, nil, http.StatusOK)
	if ok && r.Text("status") == "refused" {
		if s.stack.Now().Sub(a.uploadedAt) < scanPatience {
			s.find(reachesItsEnd, "a good attachment was refused: %s", r.Body)
		}
		s.counts.add("attachments uploaded again after five stalled scans")
		a.id = ""
	}
	if !ok || r.Text("status") != "clean" {
		return false
	}
	who.entries = append(who.entries, rig.J{"id": a.fieldID, "attachment_id": a.id})
	return true
}

func (s *story) fetchAttachment(who *signer) bool {
	r, ok := s.api(http.MethodGet, s.path()+"/signature-fields/"+who.attachment.fieldID+"/file", nil, http.StatusOK)
	if !ok {
		return false
	}
	if !bytes.Equal(r.Body, tinyPDF) {
		s.find(entriesKept, "the attachment came back as %.100q", r.Body)
	}
	s.counts.add("attachments compared")
	return true
}

func (s *story) checkValues() {
	r, ok := s.api(http.MethodGet, s.path()+"/values", nil, http.StatusOK)
	if !ok {
		s.find(entriesKept, "the values cannot be read")
		return
	}
	var rows []struct {
		Name  string
		Value any
	}
	r.Into(&rows)
	got := map[string][]any{}
	for _, row := range rows {
		got[row.Name] = append(got[row.Name], row.Value)
	}
	for name, want := range s.values {
		s.counts.add("values compared")
		if !slices.Equal(got[name], []any{want}) {
			s.find(entriesKept, "%s has the values %v, not %v", name, got[name], want)
		}
	}
}
