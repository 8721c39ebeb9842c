package conf

import "github.com/minihive/minihive/internal/base/diag"

// The settings that a server fixes for its clients.
var (
	AllowCode = declare("minihive.allow.code", "true", boolean,
		"Run `TRANSFORM` scripts and Java functions. A [server](server.md) turns it off unless it has `--allow-code`.")
	User = declare("minihive.user", "", text,
		"What `current_user()` gives; by default the user who runs minihive. A server sets it to its client's name.")
)

// CheckCode refuses what would run a program of the user's, unless that is allowed.
func (s Settings) CheckCode(what string) error {
	if AllowCode.Get(s) {
		return nil
	}
	return diag.Errorf("%s may not run here, since %s is false", what, AllowCode.Key).Hint("start the server with --allow-code")
}
