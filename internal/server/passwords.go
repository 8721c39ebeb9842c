package server

import (
	"strings"

	"golang.org/x/crypto/bcrypt"

	"github.com/minihive/minihive/internal/base/diag"
)

// Passwords says who may connect.
type Passwords struct {
	hashes map[string][]byte
	// decoy is checked for an unknown user, so that the time of a refusal does not tell which users exist.
	decoy []byte
}

// ParsePasswords reads lines of the form user:bcrypt-hash.
func ParsePasswords(text string) (*Passwords, error) {
	p := &Passwords{hashes: map[string][]byte{}}
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		user, hash, _ := strings.Cut(line, ":")
		if _, err := bcrypt.Cost([]byte(hash)); err != nil {
			return nil, diag.Errorf("line %d of the passwords is not user:bcrypt-hash", i+1).Hint("write it with htpasswd -B")
		}
		p.hashes[user] = []byte(hash)
		p.decoy = []byte(hash)
	}
	if len(p.hashes) == 0 {
		return nil, diag.Errorf("the passwords name no user").Hint("add one with htpasswd -B")
	}
	return p, nil
}

// admits lets anyone in if p is nil.
func (p *Passwords) admits(user, password string) bool {
	if p == nil {
		return true
	}
	hash, known := p.hashes[user]
	if !known {
		hash = p.decoy
	}
	matches := bcrypt.CompareHashAndPassword(hash, []byte(password)) == nil
	return known && matches
}
