// Package seal makes tokens that a client can carry, and can neither read nor forge.
package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/binary"
)

// tagSize is long enough against guesses that each cost a call, and keeps tokens short.
const tagSize = 12

// Sealer seals and opens tokens with one key.
type Sealer struct {
	macKey []byte
	block  cipher.Block
}

// New makes a Sealer from a secret of any length.
func New(secret string) *Sealer {
	keys := sha512.Sum512([]byte("mcpgen seal 1\x00" + secret))
	block, _ := aes.NewCipher(keys[32:]) // the key's size is valid
	return &Sealer{macKey: keys[:32], block: block}
}

// Seal hides content in a token that opens only with the same binding. The tag
// is also the cipher's nonce, so the same input gives the same token.
func (s *Sealer) Seal(content []byte, binding string) string {
	tag := s.tag(content, binding)
	return base64.RawURLEncoding.EncodeToString(append(tag, s.crypt(tag, content)...))
}

// Open gives a token's content, if this key sealed it with this binding.
func (s *Sealer) Open(token, binding string) ([]byte, bool) {
	sealed, err := base64.RawURLEncoding.Strict().DecodeString(token)
	if err != nil || len(sealed) < tagSize {
		return nil, false
	}
	content := s.crypt(sealed[:tagSize], sealed[tagSize:])
	if !hmac.Equal(sealed[:tagSize], s.tag(content, binding)) {
		return nil, false
	}
	return content, true
}

func (s *Sealer) tag(content []byte, binding string) []byte {
	mac := hmac.New(sha256.New, s.macKey)
	mac.Write(binary.AppendUvarint(nil, uint64(len(binding))))
	mac.Write([]byte(binding))
	mac.Write(content)
	return mac.Sum(nil)[:tagSize]
}

func (s *Sealer) crypt(tag, text []byte) []byte {
	var nonce [aes.BlockSize]byte
	copy(nonce[:], tag)
	out := make([]byte, len(text))
	cipher.NewCTR(s.block, nonce[:]).XORKeyStream(out, text)
	return out
}
