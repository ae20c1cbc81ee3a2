package settings

import (
	"fmt"
	"strings"
)

// AttachesFiles interprets MailAttachments.
func (s Settings) AttachesFiles() (bool, error) {
	switch strings.ToLower(strings.TrimSpace(s.MailAttachments)) {
	case "", "true", "on", "yes", "1":
		return true, nil
	case "false", "off", "no", "0":
		return false, nil
	}
	return false, fmt.Errorf("PARAPH_MAIL_ATTACHMENTS is %q, and must be true or false", s.MailAttachments)
}
