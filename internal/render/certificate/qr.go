package certificate

import (
	"fmt"
	"sync"

	"github.com/boombuler/barcode/qr"

	"github.com/paraph/paraph/internal/pdf/sheet"
)

// qrSide is in points.
const qrSide = 76.0

// qrCodes holds the code of each address. A stack has one, and choosing its mask takes longer than setting a page.
var qrCodes sync.Map

// qrCode draws an address with the white border that scanners need.
func qrCode(address string) (sheet.Block, error) {
	const border = 4 // modules
	known, found := qrCodes.Load(address)
	if !found {
		code, err := qr.Encode(address, qr.M, qr.Unicode)
		if err != nil {
			return sheet.Block{}, fmt.Errorf("making the QR code for the address of /verify: %w", err)
		}
		known, _ = qrCodes.LoadOrStore(address, sheet.Squares(code, border, qrSide))
	}
	return known.(sheet.Block), nil
}
