package main

import (
	"encoding/json"
	"errors"
	"log"
	"net/http"

	"github.com/go-playground/validator/v10"
	"gorm.io/gorm"
)

const largestBody = 1 << 20

var rules = validator.New()

// decode fills and checks a request, and answers it if it is bad.
func decode(w http.ResponseWriter, r *http.Request, into any) bool {
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, largestBody)).Decode(into)
	if err == nil {
		err = rules.Struct(into)
	}
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
	}
	return err == nil
}

func respond(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if err := json.NewEncoder(w).Encode(body); err != nil {
		log.Print(err)
	}
}

func refuse(w http.ResponseWriter, status int, reason string) {
	respond(w, status, map[string]string{"error": reason})
}

// failed answers a request for which the database had an error.
func failed(w http.ResponseWriter, err error) bool {
	switch {
	case errors.Is(err, gorm.ErrRecordNotFound):
		refuse(w, http.StatusNotFound, "not found")
	case errors.Is(err, gorm.ErrDuplicatedKey):
		refuse(w, http.StatusConflict, "that exists already")
	case err != nil:
		log.Print(err)
		refuse(w, http.StatusInternalServerError, "something went wrong")
	}
	return err != nil
}
