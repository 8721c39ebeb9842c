package server

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"
)

// The first byte of each message of Thrift's SASL handshake.
const (
	saslStart    = 1
	saslBad      = 3
	saslComplete = 5
)

const (
	// binaryProtocol is the first byte of a Thrift message, and so of a connection without SASL.
	binaryProtocol      = 0x80
	maxHandshakeMessage = 64 << 10
	frameHeader         = 4
)

var errWrongPassword = errors.New("the user name or the password is wrong")

// wire carries whole Thrift messages: in frames after a SASL handshake, and else one after the other.
type wire struct {
	socket   net.Conn
	in       *bufio.Reader
	hasSASL  bool
	maxBytes int
}

// signIn answers a SASL PLAIN handshake, if the client starts one, and returns the user.
func (w *wire) signIn(passwords *Passwords) (user string, err error) {
	first, err := w.in.Peek(1)
	switch {
	case err != nil || first[0] == binaryProtocol:
		return "", err
	case first[0] != saslStart:
		return "", errors.New("the client speaks another protocol")
	}
	w.hasSASL = true
	user, err = w.checkPlain(passwords)
	if err != nil {
		return "", errors.Join(err, w.writeHandshake(saslBad, err.Error()))
	}
	return user, w.writeHandshake(saslComplete, "")
}

// checkPlain follows RFC 4616.
func (w *wire) checkPlain(passwords *Passwords) (string, error) {
	mechanism, err := w.readHandshake()
	if err != nil {
		return "", err
	}
	if mechanism != "PLAIN" {
		return "", errors.New("this server takes only SASL PLAIN and NOSASL")
	}
	credentials, err := w.readHandshake()
	if err != nil {
		return "", err
	}
	fields := strings.Split(credentials, "\x00") // the user to act as, the user, and the password
	if len(fields) != 3 || !passwords.admits(fields[1], fields[2]) {
		return "", errWrongPassword
	}
	return fields[1], nil
}

func (w *wire) readHandshake() (string, error) {
	if _, err := w.in.ReadByte(); err != nil { // the status adds nothing for a mechanism of one step
		return "", err
	}
	body, err := w.readFrame(maxHandshakeMessage)
	return string(body), err
}

func (w *wire) writeHandshake(status byte, text string) error {
	header := binary.BigEndian.AppendUint32([]byte{status}, uint32(len(text)))
	_, err := w.socket.Write(append(header, text...))
	return err
}

// readFrame takes memory only for the bytes that really come.
func (w *wire) readFrame(limit int) ([]byte, error) {
	var size uint32
	if err := binary.Read(w.in, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	if int64(size) > int64(limit) {
		return nil, fmt.Errorf("a message of %d bytes is over the limit of %d", size, limit)
	}
	var body bytes.Buffer
	_, err := io.CopyN(&body, w.in, int64(size))
	return body.Bytes(), err
}

// readMessage returns a message whose lists and maps are as long as they say, so that decoding it cannot take more
// memory than its size warrants.
func (w *wire) readMessage(ctx context.Context) ([]byte, error) {
	if !w.hasSASL {
		var message bytes.Buffer
		err := w.skipMessage(ctx, io.TeeReader(io.LimitReader(w.in, int64(w.maxBytes)), &message))
		return message.Bytes(), err
	}
	frame, err := w.readFrame(w.maxBytes)
	if err != nil {
		return nil, err
	}
	return frame, w.skipMessage(ctx, bytes.NewReader(frame))
}

func (w *wire) skipMessage(ctx context.Context, in io.Reader) error {
	protocol := w.protocol(&thrift.StreamTransport{Reader: in})
	if _, _, _, err := protocol.ReadMessageBegin(ctx); err != nil {
		return err
	}
	return protocol.Skip(ctx, thrift.STRUCT)
}

func (w *wire) protocol(transport thrift.TTransport) thrift.TProtocol {
	return thrift.NewTBinaryProtocolConf(transport, &thrift.TConfiguration{MaxMessageSize: int32(w.maxBytes)})
}

func (w *wire) writeMessage(message []byte) error {
	parts := net.Buffers{message}
	if w.hasSASL {
		header := binary.BigEndian.AppendUint32(make([]byte, 0, frameHeader), uint32(len(message)))
		parts = net.Buffers{header, message}
	}
	_, err := parts.WriteTo(w.socket)
	return err
}
