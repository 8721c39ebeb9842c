//go:build !amd64 || purego

package hashing

// Here package md5 hashes every text.
const hasMD5Lanes = false

func hashMD5Block(*md5State, *md5Block) {}
