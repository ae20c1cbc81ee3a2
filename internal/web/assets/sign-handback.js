// The last page on the host's device leaves none of the signer's entries in the tab, which goes to others.

try {
  sessionStorage.clear();
} catch {
  // A browser that forbids storage has kept nothing.
}
