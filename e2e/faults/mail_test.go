package faults

import (
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/local/inbox"
)

const mailArrives invariant = "every mail that is owed arrives, in its reader's language"

// nextLanguage goes through all of them, from a place that differs between stacks.
func (r *run) nextLanguage() string {
	all := lang.All()
	r.language++
	return string(all[r.language%len(all)])
}

// mailsTo returns an address's mails, oldest first.
func (r *run) mailsTo(address string) []inbox.Message {
	return slices.DeleteFunc(r.stack.Inbox.Messages(), func(mail inbox.Message) bool { return mail.To != address })
}

// newestLink returns the last signing link that was mailed to a signer, or "".
func (s *story) newestLink(who *signer) string {
	for _, mail := range slices.Backward(s.mailsTo(who.email)) {
		if strings.Contains(mail.Text, "/sign/") {
			return s.stack.LinkIn(mail.Text).URL
		}
	}
	return ""
}

func (s *story) getNewerLink(who *signer) bool {
	earlier := who.link
	who.link = s.newestLink(who)
	return who.link != earlier
}

// isToldOfExpiry waits for a mail without a link, which for this signer can be no other.
func (s *story) isToldOfExpiry(who *signer) bool {
	return slices.ContainsFunc(s.mailsTo(who.email), func(mail inbox.Message) bool { return !strings.Contains(mail.Text, "/sign/") })
}

func (s *story) checkMail() {
	for address, text := range s.owed {
		if !slices.ContainsFunc(s.mailsTo(address), func(mail inbox.Message) bool { return strings.Contains(mail.Text, text) }) {
			s.find(mailArrives, "%s got no mail with %q", address, text)
		}
	}
	completions := s.entries(document.DocumentCompleted, "")
	for _, who := range s.signers {
		mails := s.mailsTo(who.email)
		for _, mail := range mails {
			if who.language != "" && !strings.Contains(mail.HTML, `<html lang="`+who.language+`"`) {
				s.find(mailArrives, "the mail %q is not in %s", mail.Subject, who.language)
			}
		}
		if len(completions) == 0 || !who.mailed || s.kind.testMode || s.erased {
			continue
		}
		if len(mails) == 0 || mails[len(mails)-1].SentAt.Before(s.timeOf(completions[0])) {
			s.find(mailArrives, "%s was not told of the completion", who.email)
		}
	}
}
