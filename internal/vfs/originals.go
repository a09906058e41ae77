package vfs

import (
	"bytes"
	"hash/maphash"
	"sync"
)

// originals knows the first file of each content. Large repositories copy files such as context.tf into hundreds of modules.
type originals struct {
	mutex  sync.Mutex
	byHash map[uint64]*File
}

var contentSeed = maphash.MakeSeed()

// file returns a new file that shares what it can with an earlier one.
func (o *originals) file(path string, content []byte) *File {
	file, hash := NewFile(path, content), maphash.Bytes(contentSeed, content)
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.byHash == nil {
		o.byHash = map[uint64]*File{}
	}
	if original := o.byHash[hash]; original == nil {
		o.byHash[hash] = file
	} else if bytes.Equal(original.Bytes, content) {
		file.original, file.Bytes = original, original.Bytes
	}
	return file
}

func (o *originals) clear() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.byHash = nil
}
