package mailservice

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/textproto"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	gomail "github.com/wneessen/go-mail"
)

const (
	// smtpTimeout bounds each of a conversation's few stages.
	smtpTimeout = 10 * time.Second
	// uploadTimeout takes its place for a mail with files.
	uploadTimeout  = 25 * time.Second
	submissionPort = 587
	implicitPort   = 465
	loginRequired  = 530
	tooLarge       = 552
)

// SMTP hands mail to an SMTP server.
type SMTP struct {
	Server   *url.URL
	secrets  *secretsmanager.Client
	secretID string
	// Dial, if set, replaces the network's dialer.
	Dial gomail.DialContextFunc
}

// Send delivers a message on a connection of its own.
func (s SMTP) Send(ctx context.Context, _ string, message *gomail.Msg) error {
	login, err := s.login(ctx)
	if err != nil {
		return err
	}
	options := append(s.connection(), login...)
	if len(message.GetAttachments()) > 0 {
		options = append(options, gomail.WithTimeout(uploadTimeout))
	}
	client, err := gomail.NewClient(s.Server.Hostname(), options...)
	if err != nil {
		return Failure{Cause: CauseInternal, Response: "SMTP settings"}
	}
	// A server that takes the message and then hangs up has still taken it.
	if err := client.DialAndSendWithContext(ctx, message); err != nil && !message.IsDelivered() {
		return smtpFailure(err)
	}
	return nil
}

// TrySMTP connects and logs in as a delivery would, and sends nothing. Its error quotes the server, so it is not for the log.
func TrySMTP(ctx context.Context, transport Transport) error {
	s, isSMTP := transport.(SMTP)
	if !isSMTP {
		return errors.New("the stack has no SMTP server")
	}
	login, err := s.login(ctx)
	if err != nil {
		return err
	}
	client, err := gomail.NewClient(s.Server.Hostname(), append(s.connection(), login...)...)
	if err != nil {
		return err
	}
	if err := client.DialWithContext(ctx); err != nil {
		return err
	}
	return client.Close()
}

// inTheClear reports whether the server is on this machine, the one case that needs no TLS.
func (s SMTP) inTheClear() bool {
	host := s.Server.Hostname()
	return s.Server.Scheme == "smtp" && (strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback())
}

func (s SMTP) connection() []gomail.Option {
	port, security := submissionPort, gomail.WithTLSPolicy(gomail.TLSMandatory)
	if s.Server.Scheme == "smtps" {
		port, security = implicitPort, gomail.WithSSL()
	} else if s.inTheClear() {
		security = gomail.WithTLSPolicy(gomail.NoTLS)
	}
	if given, err := strconv.Atoi(s.Server.Port()); err == nil {
		port = given
	}
	options := []gomail.Option{security, gomail.WithPort(port), gomail.WithTimeout(smtpTimeout)}
	if s.Dial != nil {
		options = append(options, gomail.WithDialContextFunc(s.Dial))
	}
	return options
}

// login reads the password for each mail, so a new one applies at once.
func (s SMTP) login(ctx context.Context) ([]gomail.Option, error) {
	user := s.Server.User.Username()
	if user == "" {
		return nil, nil
	}
	secret, err := s.secrets.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &s.secretID})
	if err != nil {
		return nil, fmt.Errorf("reading the SMTP password: %w", err)
	}
	method := gomail.SMTPAuthAutoDiscover
	if s.inTheClear() {
		method = gomail.SMTPAuthPlainNoEnc
	}
	password := strings.TrimRight(aws.ToString(secret.SecretString), "\r\n")
	return []gomail.Option{gomail.WithSMTPAuth(method), gomail.WithUsername(user), gomail.WithPassword(password)}, nil
}

// smtpFailure is permanent only if the server refuses the recipient or the content. A wrong login or sender can be corrected.
func smtpFailure(err error) Failure {
	if refusal, ok := errors.AsType[*gomail.SendError](err); ok && refusal.ErrorCode() != 0 {
		code := refusal.ErrorCode()
		ofThisMail := refusal.Reason == gomail.ErrSMTPRcptTo || refusal.Reason == gomail.ErrSMTPDataClose || code == tooLarge
		if ofThisMail && code >= 500 && code != loginRequired {
			// 5.7 is the server's policy, such as a refusal to relay, and no fault of the address. Nor is the size.
			badAddress := refusal.Reason == gomail.ErrSMTPRcptTo && code != tooLarge && !strings.HasPrefix(refusal.EnhancedStatusCode(), "5.7.")
			return Failure{Cause: CauseRefused, Response: smtpResponse(code), Permanent: true, BadAddress: badAddress}
		}
		return Failure{Cause: CauseService, Response: smtpResponse(code)}
	}
	if refusal, ok := errors.AsType[*textproto.Error](err); ok {
		return Failure{Cause: CauseService, Response: smtpResponse(refusal.Code)}
	}
	if _, network := errors.AsType[*net.OpError](err); !network && strings.Contains(strings.ToUpper(err.Error()), "TLS") {
		// go-mail has no error value for a server that offers no STARTTLS.
		return Failure{Cause: CauseUnreachable, Response: "TLS"}
	}
	return Failure{Cause: CauseUnreachable}
}

func smtpResponse(code int) string { return "SMTP " + strconv.Itoa(code) }
