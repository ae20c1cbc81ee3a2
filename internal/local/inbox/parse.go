package inbox

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"
)

// parseSendEmail reads a request with raw content, the only kind that Paraph sends.
// As in SES, the request's destination wins over the mail's own headers.
func parseSendEmail(body []byte) (message Message, recipients []string, err error) {
	var request struct {
		Destination struct{ ToAddresses, CcAddresses, BccAddresses []string }
		Content     struct{ Raw struct{ Data []byte } }
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return message, nil, err
	}
	raw, err := mail.ReadMessage(bytes.NewReader(request.Content.Raw.Data))
	if err != nil {
		return message, nil, err
	}
	named := slices.Concat(request.Destination.ToAddresses, request.Destination.CcAddresses, request.Destination.BccAddresses)
	if len(named) == 0 {
		named = slices.Concat(raw.Header["To"], raw.Header["Cc"], raw.Header["Bcc"])
	}
	addresses, err := mail.ParseAddressList(strings.Join(named, ", "))
	if err != nil {
		return message, nil, err
	}
	for _, address := range addresses {
		recipients = append(recipients, address.Address)
	}
	if message.Subject, err = new(mime.WordDecoder).DecodeHeader(raw.Header.Get("Subject")); err != nil {
		return message, nil, err
	}
	err = message.readPart(textproto.MIMEHeader(raw.Header), raw.Body)
	return message, recipients, err
}

// readPart keeps the first text and the first HTML that it finds, at any depth, and every attachment and picture.
func (m *Message) readPart(header textproto.MIMEHeader, body io.Reader) error {
	kind, parameters, err := mime.ParseMediaType(cmp.Or(header.Get("Content-Type"), "text/plain"))
	disposition, about, _ := mime.ParseMediaType(header.Get("Content-Disposition")) // most parts have none
	switch {
	case err != nil:
	case disposition == "attachment":
		var content []byte
		content, err = io.ReadAll(decoded(header, body))
		m.Attachments = append(m.Attachments, newAttachment(about["filename"], kind, content))
	case strings.HasPrefix(kind, "image/"):
		var content []byte
		content, err = io.ReadAll(decoded(header, body))
		m.Pictures = append(m.Pictures, newAttachment(strings.Trim(header.Get("Content-ID"), "<>"), kind, content))
	case strings.HasPrefix(kind, "multipart/"):
		err = m.readParts(multipart.NewReader(body, parameters["boundary"]))
	case kind == "text/plain" && m.Text == "":
		m.Text, err = readText(header, body)
	case kind == "text/html" && m.HTML == "":
		m.HTML, err = readText(header, body)
	}
	return err
}

func (m *Message) readParts(parts *multipart.Reader) error {
	for {
		part, err := parts.NextRawPart()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := m.readPart(part.Header, part); err != nil {
			return err
		}
	}
}

func readText(header textproto.MIMEHeader, body io.Reader) (string, error) {
	text, err := io.ReadAll(decoded(header, body))
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

func decoded(header textproto.MIMEHeader, body io.Reader) io.Reader {
	switch strings.ToLower(header.Get("Content-Transfer-Encoding")) {
	case "base64":
		return base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		return quotedprintable.NewReader(body)
	}
	return body
}
