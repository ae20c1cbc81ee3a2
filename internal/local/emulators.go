package local

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/local/emulator"
)

// separable are the services that no other service calls, so they can be on a different emulator than the rest.
var separable = []string{"kms", "ses", "states"}

// signedService finds the service in the credential scope of an Authorization header.
var signedService = regexp.MustCompile(`/([\w-]+)/aws4_request`)

func (o Options) embeds(service string) bool {
	return o.AWSEndpoint == "" || slices.Contains(o.KeepEmbedded, service)
}

// startEmulators returns a handler that passes each AWS call to the emulator that has its service.
func (s *Stack) startEmulators(ctx context.Context) (http.Handler, error) {
	for _, service := range s.options.KeepEmbedded {
		if !slices.Contains(separable, service) {
			return nil, fmt.Errorf("%q cannot stay embedded: only %s can", service, strings.Join(separable, ", "))
		}
	}
	if s.options.AWSEndpoint == "" {
		return s.startEmbedded(ctx)
	}
	other, err := s.forwardTo(s.options.AWSEndpoint)
	if err != nil || len(s.options.KeepEmbedded) == 0 {
		return other, err
	}
	embedded, err := s.startEmbedded(ctx)
	if err != nil {
		return nil, err
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if scope := signedService.FindStringSubmatch(r.Header.Get("Authorization")); scope != nil && s.options.embeds(scope[1]) {
			embedded.ServeHTTP(w, r)
		} else {
			other.ServeHTTP(w, r)
		}
	}), nil
}

func (s *Stack) startEmbedded(ctx context.Context) (_ http.Handler, err error) {
	s.emulator, err = emulator.Start(ctx, emulator.Options{DataDir: s.folder.path("aws"), LambdaURL: s.AWSEndpoint})
	if err != nil {
		return nil, err
	}
	s.onClose(s.emulator.Close)
	return s.emulator, nil
}

func (s *Stack) forwardTo(endpoint string) (http.Handler, error) {
	upstream, err := url.Parse(endpoint)
	if err != nil || upstream.Host == "" || (upstream.Scheme != "http" && upstream.Scheme != "https") {
		return nil, fmt.Errorf("the AWS endpoint %q is not a URL, such as http://127.0.0.1:4566", endpoint)
	}
	transport := &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}
	s.onClose(func() error {
		transport.CloseIdleConnections()
		return nil
	})
	return emulator.Forwarder(upstream, transport), nil
}
