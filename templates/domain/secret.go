package domain

import "regexp"

var secretField = regexp.MustCompile(`(?i)passw|secret|credential|csrf|xsrf|(token|jwt|salt|_?digest|authorization|cookie)s?$|(api|private|access|signing|session|encryption|license)[-_]?(key|id)s?$|(^|_)(pwd|otp|totp|ssn|cvv|pin)(_|$)`)

// SecretField reports whether a field's name says that it holds a secret.
func SecretField(name string) bool { return secretField.MatchString(name) }
