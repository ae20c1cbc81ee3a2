// Package verify serves the public page that says whether this service sealed a file. It sees only the file's hash.
// It also publishes the root with which anyone can check a seal offline.
package verify

import (
	"embed"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/seals"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/record"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/trigger/gateway"
	"github.com/paraph/paraph/internal/web/page"
)

//go:embed templates
var templates embed.FS

const maxBody = 1 << 10

var (
	hashPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)
	errNoHash   = problem.Invalid(lang.T("verify.no_hash"), "sha256")
	errMethod   = problem.New(problem.MethodNotAllowed, "verify.method")
)

// Handler serves /verify and /verify/ca.pem.
func Handler(s settings.Settings, service *seals.Service) http.Handler {
	site := page.New(s, templates)
	return page.Private(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Method {
		case http.MethodGet, http.MethodHead:
			if strings.HasSuffix(r.URL.Path, "/ca.pem") {
				serveRoot(service, w, r)
			} else {
				site.Render(w, r, page.Page{Name: "verify"})
			}
		case http.MethodPost:
			lookUp(service, w, r)
		default:
			w.Header().Set("Allow", "GET, POST")
			gateway.Fail(w, r, errMethod)
		}
	}))
}

func serveRoot(service *seals.Service, w http.ResponseWriter, r *http.Request) {
	root, err := service.Root(r.Context())
	if err != nil {
		gateway.Fail(w, r, err)
		return
	}
	w.Header().Set("Content-Type", "application/x-pem-file")
	w.Header().Set("Content-Disposition", `attachment; filename="ca.pem"`)
	_ = pem.Encode(w, &pem.Block{Type: "CERTIFICATE", Bytes: root.Raw}) // the writer is a buffer
}

type answer struct {
	Sealed   bool         `json:"sealed"`
	Mode     account.Mode `json:"mode,omitempty"`
	SealedAt time.Time    `json:"sealed_at,omitzero"`
	Kind     record.Kind  `json:"kind,omitempty"`
	// SignerCount is left out for a seal from before it was recorded.
	SignerCount   *int `json:"signer_count,omitempty"`
	ApproverCount int  `json:"approver_count,omitempty"`
	// CertificatePages is there for every document, even if it is empty.
	CertificatePages []int `json:"certificate_pages,omitzero"`
}

func answerFor(found seals.Record) answer {
	a := answer{Sealed: true, Mode: found.Mode, SealedAt: found.SealedAt, Kind: record.Certificate, ApproverCount: found.Approvers}
	if found.Signers+found.Approvers > 0 {
		a.SignerCount = &found.Signers
	}
	if !found.OnlyCertificate {
		a.Kind, a.CertificatePages = record.Document, append([]int{}, found.CertificatePages...)
	}
	return a
}

// lookUp takes the hash from the body, which no access log records.
func lookUp(service *seals.Service, w http.ResponseWriter, r *http.Request) {
	var question struct {
		SHA256 string `json:"sha256"`
	}
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody)).Decode(&question)
	hash := strings.ToLower(strings.TrimSpace(question.SHA256))
	if err != nil || !hashPattern.MatchString(hash) {
		gateway.Fail(w, r, errNoHash)
		return
	}
	found, sealed, err := service.LookUp(r.Context(), hash)
	if err != nil {
		gateway.Fail(w, r, err)
		return
	}
	var reply answer
	if sealed {
		reply = answerFor(found)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(reply) // the writer is a buffer
}
