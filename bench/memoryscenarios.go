package main

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/web/assets"
)

const (
	mostSigners, mostFields = 50, 500
	largestAttachment       = 10 * mebibyte
)

var scenarios = []scenario{
	{"scan", "scan inspect seal signing-page dashboard download-sealed download-attachment download-document get-evidence dashboard-evidence verify-page", scanWithAttachments},
	{"heavy_page", "inspect signing-page dashboard", heavyPage},
	{"signers", "create-and-send complete-upload create-signing-link workflow-wake workflow-step search-index seal get-values get-audit-trail " +
		"get-audit-report get-certificate dashboard-report dashboard-certificate signing-certificate", mostSignersAndPages},
	{"joined", "inspect", func(s *realStack) {
		const parts = 20
		s.send(signers(1, "signature"), each(parts, func(int) []byte { return paddedContract(mostPages/parts, nearlyLargest/parts) })...)
	}},
	{"encrypted_and_damaged", "scan inspect", func(s *realStack) {
		file := paddedContract(200, nearlyLargest)
		s.send(signers(1, "signature"), s.encrypted(file))
		s.send(signers(1, "signature"), withLostCrossReferences(file))
	}},
	{"anchors", "inspect", placeholdersInHalves},
	{"docx", "convert", func(s *realStack) { s.send(signers(1, "signature"), s.largestDOCX()) }},
	{"mail", "mail", largestMails},
	{"batches", "create-batch batch get-batch list-batches stop-batch get-batch-results dashboard", largestBatches},
	{"draft", "create-document get-document create-signer update-signer delete-signer reorder-signers list-signers create-field update-field " +
		"delete-field list-fields get-form send-document resend-invitation cancel-document delete-document sweep " +
		"create-template replace-template get-template list-templates send-template delete-template " +
		"create-public-link get-public-link delete-public-link public-page", largestDraft},
	{"lists", "list-documents dashboard", longestLists},
	{"test_mode", "test-sign test-decline test-expire test-code reopen-signer", testHelpers},
	{"webhooks", "webhook create-webhook list-webhooks get-webhook update-webhook rotate-webhook-secret test-webhook " +
		"list-deliveries retry-delivery delete-webhook", fullWebhookBatches},
	{"account", "dashboard assets openapi reference fallback get-current-key", accountAndPublicRoutes},
}

// signers have a field of each given type, each signer on a page of their own.
func signers(n int, types ...string) []object {
	return each(n, func(i int) object {
		return object{"email": fmt.Sprintf("signer-%d@example.com", i+1), "name": fmt.Sprint("Signer ", i+1), "fields": each(len(types), func(j int) object {
			return object{"field_type": types[j], "page": i + 1, "x": 72, "y": 20 + 80*(j%10), "width": 320, "height": 80}
		})}
	})
}

// fullestSigners share the most fields that a document can have, with labels that bring it near its limit of 300 KB.
func fullestSigners() []object {
	all := signers(mostSigners, append(slices.Repeat([]string{"custom_text"}, mostFields/mostSigners-1), "signature")...)
	for _, signer := range all {
		signer["name"] = strings.Repeat("Name ", 50)
		for _, field := range signer["fields"].([]object) {
			field["label"] = strings.Repeat(clause, 3)
		}
	}
	return all
}

// fullestCover has the most metadata and addresses in cc.
func fullestCover() object {
	metadata := object{}
	for i := range 50 {
		metadata[fmt.Sprint("name_", i)] = strings.Repeat("value", 100)
	}
	return object{"metadata": metadata, "cc": each(20, func(i int) string { return fmt.Sprintf("copy-%d@example.com", i) })}
}

// view reads the first pages as a signer does, zooms in, searches and downloads the file.
func (s *realStack) view(link string, pages int) {
	s.request(http.MethodGet, link, nil, "Accept", "text/html")
	for page := 1; page <= pages; page++ {
		s.request(http.MethodGet, fmt.Sprintf("%s/pages/%d?width=%d", link, page, pictureWidth), nil)
		s.request(http.MethodGet, fmt.Sprintf("%s/pages/%d/content", link, page), nil)
	}
	for _, more := range []string{"/pages/1?zoom=0&column=0&row=0", "/text", "/download"} {
		s.request(http.MethodGet, link+more, nil)
	}
}

// edit opens the first pages of a draft of the file in the editor. What was drawn ahead is removed, so the dashboard draws them all.
func (s *realStack) edit(file []byte, pages int) {
	s.create("create-document", object{}, file)
	s.check(s.Backend().Files.RemovePreviews(s.ctx, s.ids["document"]))
	s.dashboard(http.MethodGet, "/app/documents/{document_id}/edit", nil)
	for page := 1; page <= pages; page++ {
		s.dashboard(http.MethodGet, fmt.Sprintf("/app/documents/{document_id}/pages/%d?width=%d", page, pictureWidth), nil)
	}
}

// addSigner adds a signer and their fields to the document in use, and returns the signer's id.
func (s *realStack) addSigner(signer object) string {
	id := s.call("create-signer", object{"email": signer["email"], "name": signer["name"]}).text("id")
	for _, field := range signer["fields"].([]object) {
		field["signer_id"] = id
		s.call("create-field", field)
	}
	return id
}

// sendDraft gives the document in use two signers, of whom the first has these fields.
func (s *realStack) sendDraft(types ...string) reply {
	s.addSigner(signers(1, types...)[0])
	s.addSigner(object{"email": "last@example.com", "name": "Last Signer", "fields": signers(1, "signature")[0]["fields"]})
	s.call("send-document", object{})
	return s.call("get-document", nil)
}

func scanWithAttachments(s *realStack) {
	s.edit(s.largestScan(), 10)
	document := s.sendDraft(append(slices.Repeat([]string{"attachment"}, 8), "custom_text")...)
	s.sign(s.link(document, 0), func() []byte { return paddedContract(1, largestAttachment) })
	last := s.link(document, 1)
	s.view(last, 10)
	s.sign(last, s.largestSignatures())
	s.awaitSeal()
	s.repeat("download-document download-sealed download-attachment get-evidence")
	for range inARow {
		s.dashboard(http.MethodGet, "/app/evidence/{document_id}", nil)
	}
	// The page hashes the file in the browser, so its size does not matter here.
	s.request(http.MethodPost, s.BaseURL+"/verify", object{"sha256": files.Hash(s.call("download-sealed", nil))})
}

func heavyPage(s *realStack) {
	s.edit(s.heaviestPage(), 1)
	document := s.sendDraft("signature")
	s.sign(s.link(document, 0), s.largestSignatures())
	s.view(s.link(document, 1), 1)
}

func mostSignersAndPages(s *realStack) {
	body := fullestCover()
	body["signers"] = fullestSigners()
	document := s.create("create-and-send", body, paddedContract(mostPages, largestFile))
	pictures := s.largestSignatures()
	var link string
	for i := range mostSigners {
		if link = s.link(document, i); i == mostSigners-1 {
			s.view(link, 10)
		}
		s.sign(link, pictures)
	}
	s.awaitSeal()
	s.repeat("get-values get-audit-trail get-audit-report get-certificate")
	s.call("get-evidence", nil)
	for _, page := range []string{"/app/documents/", "/app/reports/", "/app/certificates/"} {
		s.dashboard(http.MethodGet, page+"{document_id}", nil)
	}
	s.request(http.MethodGet, s.BaseURL+"/sign/certificates/"+path.Base(link), nil)
	s.inFullBatches(topology.SearchIndex, func() {
		for range s.instances[topology.SearchIndex].Queue.BatchSize {
			s.call("create-and-send", body)
		}
	})
}

// placeholdersInHalves has the longest and largest file that two PDFium processes search at once.
func placeholdersInHalves(s *realStack) {
	d := contract(200)
	d.Size = 15 * mebibyte
	d.Pages[199].Texts = append(d.Pages[199].Texts, pdftest.Text{X: 72, Y: 100, Value: "{{svc:signature:1}}"})
	s.create("create-and-send", object{"signers": []object{{"email": "signer@example.com"}}, "anchors": object{}}, d.Bytes())
}

// largestMails completes a batch's worth of documents, each with the largest file that is attached.
func largestMails(s *realStack) {
	links := each(s.instances[topology.Mail].Queue.BatchSize, func(int) string {
		body := object{"signers": signers(1, "custom_text"), "cc": fullestCover()["cc"].([]string)[:4]}
		return s.link(s.create("create-and-send", body, paddedContract(1, largestAttachment-mebibyte/4)), 0)
	})
	s.inFullBatches(topology.Mail, func() {
		for _, link := range links {
			s.sign(link, nil)
		}
		s.awaitSeal()
	})
}

func largestBatches(s *realStack) {
	const columns = 10
	value := func(row, column int) string {
		return fmt.Sprintf("Row %d has in column %d a value of some fifty letters", row, column)
	}
	headings := append(each(columns, func(i int) string { return fmt.Sprint("value_", i) }), "email")
	s.create("create-document", object{}, paddedContract(10, mebibyte))
	signer := signers(1, slices.Repeat([]string{"custom_text"}, columns)...)[0]
	for i, field := range signer["fields"].([]object) {
		field["name"] = headings[i]
	}
	s.addSigner(signer)
	s.ids["template"] = s.call("create-template", object{"document_id": s.ids["document"], "name": "Order", "roles": []string{"Buyer"}}).text("id")

	table, csv := [][]string{headings}, strings.Builder{}
	rows := each(batch.MaxRows, func(row int) object {
		address, values := fmt.Sprintf("buyer-%d@example.com", row), object{}
		cells := each(columns, func(i int) string { return value(row, i) })
		for i, cell := range cells {
			values[headings[i]] = cell
		}
		table = append(table, append(cells, address))
		return object{"signers": []object{{"role": "Buyer", "email": address}}, "values": values}
	})
	for _, cells := range table {
		csv.WriteString(strings.Join(cells, ",") + "\n")
	}
	// Each batch is stopped once its first turn has sent something.
	stop := func() {
		s.ids["batch"] = s.call("list-batches", nil).text("0.id")
		s.until(func() bool { return s.call("list-batches", nil).at("0.sent") != 0.0 })
		s.call("stop-batch", nil)
		s.settle()
	}
	for _, body := range []any{object{"rows": rows}, content{"text/csv", []byte(csv.String())}} {
		s.call("create-batch", body)
		stop()
	}
	book := s.workbook(table)
	s.dashboard(http.MethodPost, "/app/templates/{template_id}/batches", s.form("file", book))
	s.dashboard(http.MethodPost, "/app/templates/{template_id}/batches", s.form("file", nil, "checked", base64.RawURLEncoding.EncodeToString(book)))
	stop()
	s.repeat("get-batch get-batch-results")
	s.dashboard(http.MethodGet, "/app/batches/{batch_id}/results", nil)
}

func largestDraft(s *realStack) {
	s.create("create-document", fullestCover(), paddedContract(mostSigners, largestFile))
	all := fullestSigners()
	ids := each(mostSigners, func(i int) string { return s.addSigner(all[i]) })
	s.ids["signer"] = ids[mostSigners-1]
	s.call("delete-signer", nil)
	ids[mostSigners-1] = s.addSigner(all[mostSigners-1])
	s.call("reorder-signers", object{"signer_ids": ids})
	s.ids["signer"], s.ids["field"] = ids[0], s.call("list-fields", nil).text("0.id")
	s.call("update-signer", object{"name": "First Signer"})
	s.call("update-field", object{"x": 80})
	s.call("delete-field", nil)
	s.call("create-field", object{"signer_id": ids[0], "field_type": "signature", "page": 1, "x": 72, "y": 20, "width": 180, "height": 50})
	s.repeat("get-document list-signers list-fields get-form")

	roles := each(mostSigners, func(i int) string { return fmt.Sprint("Role ", i+1) })
	people := each(mostSigners, func(i int) object { return object{"role": roles[i], "email": fmt.Sprintf("person-%d@example.com", i)} })
	template := object{"document_id": s.ids["document"], "name": "Agreement", "roles": roles}
	s.ids["template"] = s.call("create-template", template).text("id")
	s.call("replace-template", template)
	s.repeat("get-template list-templates")
	s.call("send-template", object{"signers": people})
	public := s.call("create-public-link", object{"signers": people[1:]}).text("url")
	s.call("get-public-link", nil)
	s.request(http.MethodPost, public, object{"name": "A Visitor", "email": "visitor@example.com"})
	s.settle()
	for _, mail := range s.Inbox.Messages() {
		if link := confirmationLink.FindString(mail.Text); link != "" {
			s.request(http.MethodPost, link, nil)
		}
	}
	s.call("delete-public-link", nil)
	s.call("delete-template", nil)

	s.call("send-document", object{})
	s.call("resend-invitation", nil)
	s.call("cancel-document", object{"reason": "The terms have changed."})
	s.call("delete-document", nil)
	s.sweep()
}

var confirmationLink = regexp.MustCompile(`http://\S+/public/confirm/[\w-]+`)

// longestLists has a whole page of documents with the most metadata, and many small ones.
func longestLists(s *realStack) {
	const longestPage = 1000
	copies := meteredStack{Stack: s.Stack}
	s.create("create-document", object{}, pdftest.Simple(1))
	s.check(copies.copyDocument(s.ctx, s.ids["document"], manyDocuments-longestPage))
	s.create("create-document", fullestCover(), pdftest.Simple(1))
	s.check(copies.copyDocument(s.ctx, s.ids["document"], longestPage))
	s.call(fmt.Sprint("list-documents?limit=", longestPage), nil)
	s.call("list-documents", nil)
	s.dashboard(http.MethodGet, "/app/documents", nil)
}

func testHelpers(s *realStack) {
	s.key = s.TestKey
	document := s.create("create-and-send", object{"verification": "email_code", "signers": signers(2, slices.Repeat([]string{"signature"}, 20)...)}, pdftest.Simple(2))
	s.call("test-code", nil)
	s.call("test-expire", nil)
	s.call("reopen-signer", object{})
	fields, pictures := s.call("list-fields", nil), s.largestSignatures()
	s.call("test-sign", object{"fields": each(20, func(i int) object { return object{"id": fields.text(fmt.Sprint(i, ".id")), "image_png": pictures()} })})
	s.ids["signer"] = document.text("signers.1.id")
	s.call("test-decline", object{})
}

// fullWebhookBatches has an endpoint on loopback. The binaries refuse that, so they go as far as the check of the address.
func fullWebhookBatches(s *realStack) {
	receiver := httptest.NewServer(http.NotFoundHandler())
	defer receiver.Close()
	endpoint := object{"url": receiver.URL}
	method, url, headers := s.route("create-webhook")
	s.exchange(method, url, endpoint, headers...)
	s.unmeasured("create-webhook", func() { s.ids["webhook"] = s.call("create-webhook", endpoint).text("id") })
	s.inFullBatches(topology.Webhook, func() {
		s.ids["delivery"] = s.call("test-webhook", nil).text("id")
		for range s.instances[topology.Webhook].Queue.BatchSize {
			s.send(signers(1, "signature"), pdftest.Simple(1))
		}
	})
	s.repeat("list-webhooks get-webhook list-deliveries rotate-webhook-secret")
	s.call("retry-delivery", nil)
	s.call("update-webhook", object{"enabled": false})
	s.call("delete-webhook", nil)
}

func accountAndPublicRoutes(s *realStack) {
	logo := s.form("logo", s.largestLogo(), "name", "Example")
	for range inARow {
		s.dashboard(http.MethodPost, "/app/brand", logo)
	}
	for _, name := range []string{"sign.js", "sign-document.css", "editor.js", "editor-page.css"} {
		s.request(http.MethodGet, s.BaseURL+assets.Path(name), nil)
	}
	s.repeat("openapi reference get-current-key")
	s.exchange(http.MethodPost, s.BaseURL+"/nowhere", content{"text/plain", make([]byte, 4*mebibyte)})
}
