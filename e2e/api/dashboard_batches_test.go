package api

import (
	"bytes"
	"html"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/document/sheet"
	"github.com/paraph/paraph/internal/docx/docxtest"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
	"github.com/paraph/paraph/internal/settings"
)

// batchSender is an owner on the page that sends a template to many.
type batchSender struct {
	*rig.DashboardUser
	t        *testing.T
	stack    *rig.Stack
	owner    *rig.Account
	template *rig.Template
	path     string
}

func newBatchSender(t *testing.T, stack *rig.Stack) *batchSender {
	owner := stack.NewAccount()
	template := owner.Test.Template("Lease", []string{"Tenant"},
		rig.With(rig.Field("number", 1, 72, 100), rig.J{"name": "rent", "value": "950.50"}),
		rig.With(rig.Field("custom_text", 1, 72, 200), rig.J{"name": "=street", "value": "+1 Main Street"}))
	return senderOf(t, stack, owner, template)
}

func senderOf(t *testing.T, stack *rig.Stack, owner *rig.Account, template *rig.Template) *batchSender {
	return &batchSender{rig.DashboardOwner(t, stack, owner.Email), t, stack, owner, template, "/app" + template.Path + "/batches"}
}

// post sends the hidden fields of a page's form, with a file if there is one.
func (s *batchSender) post(page *rig.Response, file []byte) *rig.Response {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, field := range regexp.MustCompile(`<input type="hidden" name="(\w+)" value="([^"]*)">`).FindAllStringSubmatch(string(page.Body), -1) {
		rig.Must(s.t, form.WriteField(field[1], html.UnescapeString(field[2])))
	}
	if file != nil {
		part, err := form.CreateFormFile("file", "people.csv")
		rig.Must(s.t, err)
		_, err = part.Write(file)
		rig.Must(s.t, err)
	}
	rig.Must(s.t, form.Close())
	var cookies []string
	for name, value := range s.Cookies {
		cookies = append(cookies, name+"="+value)
	}
	return rig.Request(s.t, http.MethodPost, s.stack.BaseURL+s.path, body.Bytes(),
		"Content-Type", form.FormDataContentType(), "Accept-Language", "en", "Cookie", strings.Join(cookies, "; "))
}

// confirm returns the path of the batch's page.
func (s *batchSender) confirm(preview *rig.Response) string {
	return strings.TrimPrefix(s.post(preview, nil).Expect(http.StatusSeeOther).Header.Get("Location"), s.stack.BaseURL)
}

func (s *batchSender) awaitEnd(path string) (page *rig.Response) {
	rig.Eventually(s.t, "the batch has ended", func() bool {
		page = s.Get(path).Expect(http.StatusOK)
		return bytes.Contains(page.Body, []byte(`data-state="done"`))
	})
	return page
}

func TestABadFileShowsAllItsFaultsAndSendsNothing(t *testing.T) {
	t.Parallel()
	s := newBatchSender(t, rig.Shared(t))
	form := s.Get(s.path).Expect(http.StatusOK)
	rig.WantOnPage(t, s.post(form, []byte("email;rent;<nmae>\nann;1,234;x\n\nben@example.com;much\n")).Expect(http.StatusUnprocessableEntity),
		"Nothing was sent", "Row 1, column “&lt;nmae&gt;”", "Row 2, column “rent”", "Row 2, column “email”", "Row 4, column “rent”")
	rig.WantOnPage(t, s.post(form, nil).Expect(http.StatusUnprocessableEntity), "No file has arrived")
	for _, size := range []int{sheet.MaxBytes + 1, sheet.MaxBytes * 14 / 10} {
		rig.WantOnPage(t, s.post(form, bytes.Repeat([]byte("\n"), size)).Expect(http.StatusRequestEntityTooLarge), "larger than 3 MB")
	}
	rig.WantOnPage(t, s.post(form, []byte("email\n"+strings.Repeat("a@example.com\n", 51))).Expect(http.StatusOK), "Rows 2 and 3 are the same", `id="send-batch" disabled`)
	rig.WantOnPage(t, s.post(form, []byte("email,<b>,Notes\na@example.com,x,y\n")).Expect(http.StatusOK), "These columns are not used", "&lt;b&gt;, Notes.")
	if batches := s.owner.Test.Get("/batches").Expect(http.StatusOK).Body; strings.TrimSpace(string(batches)) != "[]" {
		t.Errorf("got %s", batches)
	}

	sample := s.Get(s.path + "/sample").Expect(http.StatusOK)
	rig.WantOnPage(t, sample, "\uFEFFTenant email,Tenant name,Tenant language,rent,'=street\r\n")
	rig.WantOnPage(t, s.post(form, sample.Body).Expect(http.StatusOK), "1 row is checked", ">950.50</div>", ">&#43;1 Main Street</div>")
}

func TestAWorkbookIsSentOnceAndItsResultsComeBack(t *testing.T) {
	t.Parallel()
	s := newBatchSender(t, rig.Shared(t))
	zoe, book := rig.Address("zoe"), excelize.NewFile()
	for at, row := range map[string][]any{"A1": {"E-Mail", "Name", "Rent"}, "A2": {zoe, "Zoë <i>", 1.234}, "A4": {rig.Address("ben")}} {
		rig.Must(t, book.SetSheetRow("Sheet1", at, &row))
	}
	file, err := book.WriteToBuffer()
	rig.Must(t, err)
	form := s.Get(s.path)
	preview := s.post(form, file.Bytes()).Expect(http.StatusOK)
	rig.WantOnPage(t, preview, "Send 2 documents", zoe, ">1.234</div>", "Signature: Zoë &lt;i&gt;", s.template.Path+"/pages/2")

	path := s.confirm(preview)
	afterBack := s.post(form, file.Bytes()).Expect(http.StatusOK)
	rig.WantOnPage(t, afterBack, "Make sure that this is not the same list")
	if twice, thrice := s.confirm(preview), s.confirm(afterBack); twice != path || thrice != path {
		t.Errorf("the repeats lead to %s and %s, not %s", twice, thrice, path)
	}
	rig.WantOnPage(t, s.awaitEnd(path), "2 of 2 sent", "All sent")
	rig.WantOnPage(t, s.Get(s.path), path, "2 of 2 sent")
	rig.WantOnPage(t, s.Submit(path+"/stop", nil), "All sent")

	first := s.owner.Test.Document(s.owner.Test.Get(strings.TrimPrefix(path, "/app")).Text("rows.0.document_id"))
	first.Owner.Post(rig.HelperPath(first, 0, "sign"), nil).Expect(http.StatusOK)
	rig.WantOnPage(t, s.Get(path+"/results").Expect(http.StatusOK), zoe, "Zoë <i>", "1.234", "\r\n4,")

	stranger := rig.DashboardOwner(t, s.stack, s.stack.NewAccount().Email)
	for _, private := range []string{s.path, s.path + "/sample", path, path + "/results", path + "/stop"} {
		stranger.Get(private).Expect(http.StatusNotFound)
	}
	stranger.Post(path+"/stop", url.Values{}).Expect(http.StatusNotFound)
}

func TestAPreviewListsVariablesAndSaysThatThePagesLackThem(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount()
	file := docxtest.Document{Body: docxtest.Paragraph("Salary: {{svc:var:salary}}")}.Bytes()
	template := owner.Live.Ready(rig.With(rig.Envelope(1), rig.J{"filename": "offer.docx", "variables": rig.J{"salary": "1"}}), file).SaveAsTemplate("Offer", "Hire")
	s := senderOf(t, stack, owner, template)
	var preview *rig.Response
	rig.Eventually(t, "the template has its pages", func() bool {
		preview = s.post(s.Get(s.path), []byte("email;Salary\na@example.com;52,000 EUR\nb@example.com;")).Expect(http.StatusOK)
		return bytes.Contains(preview.Body, []byte(template.Path+"/pages/1"))
	})
	rig.WantOnPage(t, preview, "52,000 EUR", "in square brackets", "Row 3 has nothing for “salary”")
}

func TestAHeldBatchSaysWhyAndCanBeStopped(t *testing.T) {
	t.Parallel()
	stack, resume := pausedBatches(t, func(s *settings.Settings) { s.PendingLimit = 4 })
	owner := stack.NewAccount()
	template := owner.Live.Template("Waiver", []string{"Guest"})
	s := senderOf(t, stack, owner, template)
	path := s.confirm(s.post(s.Get(s.path), []byte("email\na@example.com\nb@example.com\nc@example.com\n\nd@example.com")))
	rig.WantOnPage(t, s.Get(path), `data-state="running"`, "0 of 4 sent", `id="stop-batch"`)

	eraser := adminprogram.Eraser(stack.Backend(), t.Output())
	found, err := eraser.Find(t.Context(), "a@example.com")
	rig.Must(t, err)
	_, err = eraser.Document(t.Context(), found[0].DocumentID)
	rig.Must(t, err)
	template.Send(template.Use())
	template.Send(template.Use())
	resume(time.Minute)
	held := owner.Live.Do(http.MethodGet, strings.TrimPrefix(path, "/app"), nil, "Accept-Language", "en")
	rig.WantOnPage(t, s.Get(path), "2 of 4 sent", "Waiting", html.EscapeString(held.Text("reason")), "Row 2", html.EscapeString(held.Text("rows.0.error")))

	rig.WantOnPage(t, s.Get(path+"/stop"), "Stop this batch?")
	rig.WantOnPage(t, s.Submit(path+"/stop", nil), `data-state="done"`, "Stopped", "2 rows were not sent.", "Nothing was sent from row 6 on.")
}
