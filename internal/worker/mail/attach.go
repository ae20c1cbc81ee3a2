package mail

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"mime"
	"strings"

	gomail "github.com/wneessen/go-mail"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/remote/mailservice"
	"github.com/paraph/paraph/internal/telemetry"
	"github.com/paraph/paraph/internal/topology"
)

const (
	maxSealedBytes = 10 << 20
	// largeAtATime bounds the mails with files in one function, each of which takes several times its file in memory.
	largeAtATime = 4
	// attemptsWithFiles is after how many failures the files are suspected: some servers hang up on a large mail, or are too slow for it.
	attemptsWithFiles = 3
	// linkOnlySuffix ends the id of a mail that repeats, without files, one that bounced.
	linkOnlySuffix = ".link"
	// maxStemBytes keeps a name within what file systems take, and its header within a mail's longest line.
	maxStemBytes = 220
)

type attachment struct {
	name    string
	content []byte
}

// mayCarryFiles tells from the stored mail alone, before its reader is looked up.
func (m mailer) mayCarryFiles(mail *store.Mail) bool {
	toOwner := mail.SignerID == "" && mail.CopyID == ""
	return m.attaches && kinds[mail.Kind].carriesFiles && !toOwner && !strings.HasSuffix(mail.ID, linkOnlySuffix)
}

// wantsFiles leaves out a signer who needs a code, whose mail alone must show nothing.
func (m mailer) wantsFiles(l *letter) bool {
	return m.mayCarryFiles(l.mail) && (l.To == nil || !l.To.NeedsCode())
}

// attach adds the sealed file, and the certificate if it is not in there. A file that cannot go along leaves the link.
func (m mailer) attach(ctx context.Context, l *letter) error {
	attachments, err := m.filesOf(ctx, l.Document)
	switch {
	case errors.Is(err, files.ErrCorrupt), errors.Is(err, files.ErrNotFound):
		slog.ErrorContext(ctx, "a stored file is missing or changed, and was not attached", "document_id", l.Document.ID, "error", err)
		telemetry.Count(ctx, topology.MailFailures)
	case err != nil && !errors.Is(err, files.ErrOverLimit):
		return err
	}
	l.Attachments, l.Unattached = attachments, err != nil
	return nil
}

func (m mailer) filesOf(ctx context.Context, d *document.Document) ([]attachment, error) {
	sealed, err := m.Files.SealedUpTo(ctx, d, maxSealedBytes)
	if err != nil {
		return nil, err
	}
	attachments := []attachment{{attachmentName(d, "-sealed.pdf"), sealed}}
	if !certificateApart(d) {
		return attachments, nil
	}
	certificate, err := m.Files.Certificate(ctx, d)
	if err != nil {
		return nil, err
	}
	return append(attachments, attachment{attachmentName(d, "-certificate.pdf"), certificate}), nil
}

// certificateApart reports whether signers get the certificate, and not as pages of the sealed file.
func certificateApart(d *document.Document) bool {
	return d.WithCertificate() && d.Seal != nil && d.Seal.CertificatePages == 0 && d.Seal.Certificate != nil
}

// attachmentName is the name of the download, shortened, and with nothing that a mail program would decode.
func attachmentName(d *document.Document, ending string) string {
	_, parameters, _ := mime.ParseMediaType(files.Disposition(d, ending)) // it was written by FormatMediaType
	stem := strings.ReplaceAll(strings.TrimSuffix(parameters["filename"], ending), "=?", "=_")
	return strings.ToValidUTF8(stem[:min(len(stem), maxStemBytes)], "") + ending
}

// addTo writes the name twice: after RFC 2231, and as encoded words for the mail programs that read only those.
func (a attachment) addTo(message *gomail.Msg) {
	message.AttachReadSeeker(a.name, bytes.NewReader(a.content), func(f *gomail.File) {
		f.Header.Set("Content-Type", mime.FormatMediaType(document.PDF, map[string]string{"name": mime.BEncoding.Encode("UTF-8", a.name)}))
		f.Header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": a.name}))
	})
}

// blamesFiles reports whether a mail that failed with its files should be tried without them.
func blamesFiles(mail *store.Mail, f mailservice.Failure) bool {
	return f.Permanent && !f.BadAddress || !f.Permanent && mail.Attempts >= attemptsWithFiles
}

// repeatWithoutFiles queues a second mail for one whose content the reader's own server has sent back. The sweeper sends it.
func (m mailer) repeatWithoutFiles(ctx context.Context, mail *store.Mail) error {
	err := m.Store.QueueMail(ctx, &store.Mail{
		ID: mail.ID + linkOnlySuffix, Kind: mail.Kind,
		AccountID: mail.AccountID, DocumentID: mail.DocumentID, SignerID: mail.SignerID, CopyID: mail.CopyID,
	})
	if errors.Is(err, store.ErrConflict) {
		return nil
	}
	return err
}
