package post

import (
	"context"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"code.dny.dev/ssrf"
	"golang.org/x/net/idna"

	"github.com/paraph/paraph/internal/problem"
)

const (
	maxURLLength  = 2048
	lookupTimeout = 5 * time.Second
	// minDialShare leaves a distant host with many addresses the time to answer on one.
	minDialShare = 1500 * time.Millisecond
)

var (
	errTooLong    = problem.New(problem.WebhookURLRejected, "webhook.too_long").With(maxURLLength)
	errSyntax     = problem.New(problem.WebhookURLRejected, "webhook.syntax")
	errScheme     = problem.New(problem.WebhookURLRejected, "webhook.scheme")
	errUserinfo   = problem.New(problem.WebhookURLRejected, "webhook.userinfo")
	errPort       = problem.New(problem.WebhookURLRejected, "webhook.port")
	errNumeric    = problem.New(problem.WebhookURLRejected, "webhook.numeric")
	errUnresolved = problem.New(problem.WebhookURLRejected, "webhook.unresolved")
	errNotPublic  = problem.New(problem.WebhookURLRejected, "webhook.not_public")
)

var (
	// The library predates the second documentation range, RFC 9637.
	publicOnly = ssrf.New(ssrf.WithAnyPort(), ssrf.WithAnyNetwork(), ssrf.WithDeniedV6Prefixes(netip.MustParsePrefix("3fff::/20")))
	// Some resolvers read a host that ends in a number, such as 127.1 or 0x7f000001, as an address.
	endsInNumber = regexp.MustCompile(`(^|\.)(\d+|0x[0-9a-f]*)\.?$`)
	hostName     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?$`) })
)

// Resolver finds a host's addresses, as net.Resolver does.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Dialer opens a connection, as net.Dialer does. It is only ever given a checked IP address, never a name.
type Dialer interface {
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
}

// Guard keeps deliveries to public https addresses. Its zero value uses the real network.
type Guard struct {
	Resolver Resolver
	Dialer   Dialer
	// AllowLocal also admits http:// and loopback addresses, and nothing else.
	AllowLocal bool
}

// Check returns the URL as it should be stored, or a webhook_url_rejected problem that names the cause.
// It looks the host up and connects to nothing.
func (g Guard) Check(ctx context.Context, rawURL string) (string, error) {
	target, refusal := g.parse(rawURL)
	if refusal != nil {
		return "", refusal
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	if _, refusal := g.resolve(ctx, target.Hostname()); refusal != nil {
		return "", refusal
	}
	return target.String(), nil
}

// parse applies the rules that need no look-up. The host comes back in lower-case ASCII, and a fragment is dropped.
func (g Guard) parse(rawURL string) (*url.URL, *problem.Error) {
	if len(rawURL) > maxURLLength {
		return nil, errTooLong
	}
	target, err := url.Parse(strings.TrimSpace(rawURL))
	if err != nil {
		return nil, errSyntax
	}
	schemeAllowed := target.Scheme == "https" || (g.AllowLocal && target.Scheme == "http")
	switch {
	case !schemeAllowed:
		return nil, errScheme
	case target.User != nil:
		return nil, errUserinfo
	}
	host, refusal := cleanHost(target.Hostname())
	if refusal != nil {
		return nil, refusal
	}
	if port := target.Port(); port != "" {
		if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
			return nil, errPort
		}
		host += ":" + port
	}
	target.Host, target.Fragment = host, ""
	// net/url escapes a space in the path but would send one in the query as it is.
	target.RawQuery = strings.ReplaceAll(target.RawQuery, " ", "%20")
	if len(target.String()) > maxURLLength {
		return nil, errTooLong
	}
	return target, nil
}

func cleanHost(host string) (string, *problem.Error) {
	if strings.ContainsFunc(host, func(r rune) bool { return r > unicode.MaxASCII }) {
		ascii, err := idna.Lookup.ToASCII(host)
		if err != nil {
			return "", errSyntax
		}
		host = ascii
	}
	host = strings.ToLower(host)
	address, err := netip.ParseAddr(host)
	switch {
	case err == nil && address.Is6():
		return "[" + host + "]", nil
	case err == nil:
		return host, nil
	case !hostName().MatchString(host):
		return "", errSyntax
	case endsInNumber.MatchString(host):
		return "", errNumeric
	}
	return host, nil
}

// resolve returns the host's addresses if every one of them is allowed.
func (g Guard) resolve(ctx context.Context, host string) ([]netip.Addr, *problem.Error) {
	addresses := g.lookUp(ctx, host)
	if len(addresses) == 0 {
		return nil, errUnresolved
	}
	for _, address := range addresses {
		if !g.allows(address) {
			return nil, errNotPublic
		}
	}
	return addresses, nil
}

func (g Guard) lookUp(ctx context.Context, host string) []netip.Addr {
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}
	}
	resolver := g.Resolver
	if resolver == nil {
		resolver = net.DefaultResolver
	}
	found, err := resolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return nil
	}
	// Go's resolver may give an ordinary IPv4 address in its mapped form.
	addresses := make([]netip.Addr, len(found))
	for i, address := range found {
		addresses[i] = address.Unmap()
	}
	return addresses
}

func (g Guard) allows(address netip.Addr) bool {
	if address.Is4In6() || address.Zone() != "" {
		return false
	}
	if address.IsLoopback() {
		return g.AllowLocal
	}
	return publicOnly.Safe("tcp", netip.AddrPortFrom(address, 443).String(), nil) == nil
}

// dial connects to the first of the addresses that answers. Each gets an equal share of the time that is left,
// so that a silent one cannot use it all.
func (g Guard) dial(ctx context.Context, addresses []netip.Addr, port string) (conn net.Conn, err error) {
	dialer := g.Dialer
	if dialer == nil {
		dialer = &net.Dialer{}
	}
	deadline, _ := ctx.Deadline()
	for i, address := range addresses {
		share := max(time.Until(deadline)/time.Duration(len(addresses)-i), minDialShare)
		attempt, cancel := context.WithTimeout(ctx, share)
		conn, err = dialer.DialContext(attempt, "tcp", net.JoinHostPort(address.String(), port))
		cancel()
		if err == nil {
			return conn, nil
		}
	}
	return nil, err
}
