package sign

import (
	"encoding/json"
	"net/http"
	"reflect"

	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/trigger/gateway"
	"github.com/paraph/paraph/internal/trigger/jsonin"
)

const maxSigningBodyMB = 4

type signIn struct {
	Consent     bool             `json:"consent"`
	ConsentText string           `json:"consent_text,omitempty"`
	TimeZone    string           `json:"time_zone,omitempty"`
	Fields      []signing.MarkIn `json:"fields,omitempty" maxItems:"600"`
}

type declineIn struct {
	Reason string `json:"reason,omitempty"`
}

func linkBodies() map[string]reflect.Type {
	return map[string]reflect.Type{
		"POST /sign/{token}":             reflect.TypeFor[signIn](),
		"POST /sign/{token}/attachments": reflect.TypeFor[attachmentIn](),
		"POST /sign/{token}/decline":     reflect.TypeFor[declineIn](),
		"POST /sign/{token}/entries":     reflect.TypeFor[signing.Saved](),
		"POST /sign/{token}/forward":     reflect.TypeFor[signing.Successor](),
		"POST /sign/{token}/language":    reflect.TypeFor[languageIn](),
		"POST /sign/{token}/verify":      reflect.TypeFor[verifyIn](),
	}
}

func readJSON[T any](w http.ResponseWriter, r *http.Request) (T, error) {
	return jsonin.Request[T](w, r, maxSigningBodyMB, jsonin.Interface{Bodies: linkBodies})
}

func (p signingPages) sign(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	in, err := readJSON[signIn](w, r)
	if err != nil {
		return err
	}
	entry := signing.Entry{Consents: in.Consent, ConsentText: in.ConsentText, Language: p.site.Language(r), TimeZone: in.TimeZone}
	if entry.Marks, err = signing.Marks(in.Fields); err != nil {
		return err
	}
	if v, err = p.signing.Sign(r.Context(), gateway.Actor(r, "signer"), v, entry); err != nil {
		return err
	}
	return p.writeVisit(w, r, v)
}

func (p signingPages) decline(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	in, err := readJSON[declineIn](w, r)
	if err != nil {
		return err
	}
	if v, err = p.signing.Decline(r.Context(), gateway.Actor(r, "signer"), v, in.Reason); err != nil {
		return err
	}
	return p.writeVisit(w, r, v)
}

func (p signingPages) recordView(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	if _, err := readJSON[struct{}](w, r); err != nil {
		return err
	}
	err := p.signing.RecordView(r.Context(), gateway.Actor(r, "signer"), v)
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// writeVisit answers with what one signer may know: nothing of the other signers, and neither cc nor metadata.
// For someone in cc, the signer is null.
func (p signingPages) writeVisit(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	d := v.Document
	about := object{
		"id": d.ID, "filename": d.Filename, "status": d.Status, "mode": d.Mode,
		"page_count": d.Preparation.PageCount, "sender": d.Sending.Sender, "sealed": d.Seal != nil, "certificate": d.WithCertificate(),
	}
	answer := object{"document": about, "signer": nil, "fields": []object{}, "consent_text": signing.ConsentOf(v.Signer).In(p.site.Language(r))}
	if s := v.Signer; s != nil {
		answer["document"] = about.withGiven("subject", d.Subject).withGiven("message", d.Message).withGiven("date_format", string(d.DateFormat))
		fields, err := d.RuledFieldsOf(s.ID)
		if err != nil { // never after a commit, whose rule has read them too
			return err
		}
		answer["fields"] = fieldsOut(fields)
		answer["signer"] = signerOut(d, s)
	}
	if r.Method == http.MethodGet { // after a commit, nothing more may fail
		attached, err := p.attachedFiles(r, v)
		if err != nil {
			return err
		}
		answer["attached_files"] = attached
	}
	return writeJSON(w, answer)
}

func signerOut(d *document.Document, s *document.Signer) object {
	out := object{"id": s.ID, "name": s.Name, "email": s.Email, "status": s.Status, "expires_at": s.ExpiresAt.Format(audit.TimeLayout)}
	out.withGiven("language", string(d.PageLanguage(s.ID))).withGiven("redirect_url", s.RedirectURL)
	out.withGiven("action", s.Action).withGiven("allow_forwarding", s.MayForward()).withGiven("host", d.HostOf(s))
	if by := s.ForwardedBy(); by != nil {
		out["forwarded_by"] = object{"email": by.Email, "name": by.Name}
	}
	return out
}

// fieldsOut gives each field the starting value and the limits that hold for all fields of its name.
func fieldsOut(fields []document.RuledField) []object {
	out := []object{}
	for _, f := range fields {
		field := object{"id": f.ID, "field_type": f.Type, "label": f.Label, "page": f.Page, "x": f.X, "y": f.Y, "width": f.Width, "height": f.Height}
		if f.StatesRequired() {
			field["required"] = !f.Optional
		}
		start := f.Start()
		field.withGiven("name", f.Name).withGiven("value", start.Text).withGiven("value", start.Checked).withGiven("read_only", f.ReadOnly)
		field.withGiven("max_length", f.MaxLength).withGiven("options", f.Options).withGiven("option", f.Option)
		field.withGiven("min", json.Number(f.Min)).withGiven("max", json.Number(f.Max))
		out = append(out, field)
	}
	return out
}

type object map[string]any

// withGiven adds a member that an answer has only if the sender used it.
func (o object) withGiven(name string, value any) object {
	if !reflect.ValueOf(value).IsZero() {
		o[name] = value
	}
	return o
}

func writeJSON(w http.ResponseWriter, answer object) error {
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(answer)
}
