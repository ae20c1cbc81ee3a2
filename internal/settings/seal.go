package settings

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// LiveSealLevel returns B-B, B-T or B-LTA. Unless SealLevel says otherwise, it is B-T with a timestamp authority and B-B without.
func (s Settings) LiveSealLevel() (string, error) {
	if s.TimestampURL != "" {
		address, err := url.Parse(s.TimestampURL)
		if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
			return "", errors.New("the timestamp authority's URL must have the form http://host/path or https://host/path")
		}
	}
	switch level := strings.ToUpper(strings.TrimSpace(s.SealLevel)); {
	case level == "B-B", level == "" && s.TimestampURL == "":
		return "B-B", nil
	case level == "":
		return "B-T", nil
	case level != "B-T" && level != "B-LTA":
		return "", fmt.Errorf("the seal level is %q, and must be B-B, B-T or B-LTA", s.SealLevel)
	case s.TimestampURL == "":
		return "", fmt.Errorf("the seal level %s needs the URL of a timestamp authority", level)
	default:
		return level, nil
	}
}

// VerifyURL is the address of the page that checks a sealed file.
func (s Settings) VerifyURL() string { return s.BaseURL + "/verify" }
