package page

import (
	"crypto/sha256"
	"fmt"
)

// CookieName differs from stack to stack, because cookies do not keep the ports of one host apart.
func CookieName(baseURL, name string) string {
	return fmt.Sprintf("paraph_%s_%.4x", name, sha256.Sum256([]byte(baseURL)))
}

// HandedCookie is there while a signer has the host's device. It holds no secret, and device.js reads it.
const HandedCookie = "handed"
