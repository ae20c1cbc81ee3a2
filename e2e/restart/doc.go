// Package restart tests that the local stack's data folder survives kills and upgrades.
package restart
