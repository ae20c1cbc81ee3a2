package local

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"

	"github.com/google/uuid"
	"github.com/rs/cors"

	"github.com/paraph/paraph/internal/local/awsjson"
	"github.com/paraph/paraph/internal/local/emulator"
	"github.com/paraph/paraph/internal/local/lambdas"
)

const (
	sendEmailPath = "/v2/email/outbound-emails"
	// maxAWSRequest is far above the largest file, so that Paraph refuses a large upload, not the gateway.
	maxAWSRequest = 256 << 20
)

// startAWS starts the gateway that every AWS call goes through, and the emulator behind it.
func (s *Stack) startAWS(ctx context.Context) error {
	listener, err := s.listen(s.options.GatewayAddr, func(st *state) *int { return &st.GatewayPort })
	if err != nil {
		return err
	}
	s.AWSEndpoint = urlOf(s.options.GatewayAddr, listener)
	s.aws = emulator.Config(s.AWSEndpoint)

	forward, err := s.startEmulators(ctx)
	if err != nil {
		return err
	}
	s.AWSGateway = s.gateway(http.MaxBytesHandler(s.recordingMail(forward), maxAWSRequest))
	s.onClose(newServer(listener, s.AWSGateway).Close)
	return nil
}

// gateway lets pages of any origin use pre-signed URLs, and nothing else.
func (s *Stack) gateway(forward http.Handler) http.Handler {
	presigned := cors.New(cors.Options{
		AllowedMethods: []string{http.MethodGet, http.MethodHead, http.MethodPut},
		AllowedHeaders: []string{"*"},
		ExposedHeaders: []string{"ETag"},
	}).Handler(forward)

	mux := http.NewServeMux()
	mux.Handle(lambdas.InvokePattern, s.runtime)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("X-Amz-Signature") {
			// A URL from the last run can come before its bucket has been created again.
			<-s.started
			presigned.ServeHTTP(w, r)
		} else {
			forward.ServeHTTP(w, r)
		}
	})
	crossOrigin := http.NewCrossOriginProtection()
	crossOrigin.AddInsecureBypassPattern("PUT /")
	return crossOrigin.Handler(mux)
}

// recordingMail puts each mail in the inbox before its sender hears that it is sent.
func (s *Stack) recordingMail(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != sendEmailPath {
			next.ServeHTTP(w, r)
			return
		}
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		answer, err := s.sendMail(next, r, body)
		if err == nil && answer.OK() {
			err = s.Inbox.Record(body, s.Now())
		}
		if err != nil {
			answer = awsjson.Refusal(http.StatusBadGateway, "BadGateway", err.Error())
		}
		answer.Write(w)
	})
}

// sendMail spares kumo, which would do nothing with a mail but hold it in memory for good, with its attachments.
func (s *Stack) sendMail(next http.Handler, r *http.Request, body []byte) (awsjson.Answer, error) {
	if s.options.embeds("ses") {
		return awsjson.Success(map[string]string{"MessageId": uuid.NewString()})
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	answer := httptest.NewRecorder()
	next.ServeHTTP(answer, r)
	return awsjson.Answer{Status: answer.Code, Header: answer.Header(), Body: answer.Body.Bytes()}, nil
}
