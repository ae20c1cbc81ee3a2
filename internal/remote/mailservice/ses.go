package mailservice

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sesv2/types"
	"github.com/aws/smithy-go"
	gomail "github.com/wneessen/go-mail"

	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/topology"
)

// tagEncoding writes a mail's id in the alphabet that SES allows in a tag.
var tagEncoding = base64.RawURLEncoding

// MailID reads a mail's id from the tag that SES repeats in its reports on that mail.
func MailID(tag string) (string, bool) {
	id, err := tagEncoding.DecodeString(tag)
	return string(id), err == nil
}

type ses struct {
	client   *sesv2.Client
	settings settings.Settings
}

func (s ses) Send(ctx context.Context, id string, message *gomail.Msg) error {
	var raw bytes.Buffer
	if _, err := message.WriteTo(&raw); err != nil {
		return ErrUnwritable
	}
	request := &sesv2.SendEmailInput{
		FromEmailAddress: new(message.GetFrom()[0].String()),
		Destination:      &types.Destination{ToAddresses: []string{message.GetTo()[0].Address}},
		Content:          &types.EmailContent{Raw: &types.RawMessage{Data: raw.Bytes()}},
		EmailTags: []types.MessageTag{
			{Name: new(topology.MailTag(s.settings.Bus)), Value: new(tagEncoding.EncodeToString([]byte(id)))},
		},
	}
	if s.settings.MailConfigurationSet != "" {
		request.ConfigurationSetName = &s.settings.MailConfigurationSet
	}
	if _, err := s.client.SendEmail(ctx, request); err != nil {
		return sesFailure(err)
	}
	return nil
}

// sesFailure is permanent only if SES refuses this very mail. A paused account, a missing grant,
// a sender who is not verified yet and the sandbox can all be corrected.
func sesFailure(err error) Failure {
	if response, ok := errors.AsType[*awshttp.ResponseError](err); ok && response.HTTPStatusCode() == http.StatusRequestEntityTooLarge {
		return Failure{Cause: CauseRefused, Response: "HTTP 413", Permanent: true}
	}
	refusal, answered := errors.AsType[smithy.APIError](err)
	if !answered {
		return Failure{Cause: CauseUnreachable}
	}
	code := refusal.ErrorCode()
	if code == "MessageRejected" && strings.Contains(refusal.ErrorMessage(), "address is not verified") {
		return Failure{Cause: CauseUnverified, Response: code}
	}
	if code == "MessageRejected" || code == "BadRequestException" {
		return Failure{Cause: CauseRefused, Response: code, Permanent: true}
	}
	return Failure{Cause: CauseService, Response: code}
}
