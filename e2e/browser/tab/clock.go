package tab

import (
	_ "embed"
	"fmt"
	"time"
)

//go:embed assets/clock.js
var clock string

// Pass moves the page's time on without waiting: timers and AbortSignal.timeout fire in their order,
// and Date.now and performance.now jump. The server's clock stays. Slow polls and requests' time limits fire in no other way.
func (b *Tab) Pass(d time.Duration) {
	b.t.Helper()
	b.Eval(fmt.Sprintf("paraphPass(%d)", d.Milliseconds()), nil)
}
