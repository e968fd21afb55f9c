package main

import (
	"net/http"

	"github.com/go-chi/chi/v5"
	"gorm.io/gorm"
)

func (s *server) shelfRoutes(r chi.Router) {
	r.Post("/", s.addShelf)
	r.Get("/", s.listShelves)
	r.Get("/{shelfID:[0-9]+}", s.showShelf)
}

// ownShelves begins a query for those of the member who asks.
func (s *server) ownShelves(r *http.Request) *gorm.DB {
	return s.db.Model(&Shelf{}).Where("member_id = ?", memberOf(r).ID)
}

func (s *server) addShelf(w http.ResponseWriter, r *http.Request) {
	var given struct {
		Label string `json:"label" validate:"required,max=40"`
	}
	if !decode(w, r, &given) {
		return
	}
	shelf := Shelf{MemberID: memberOf(r).ID, Label: given.Label}
	if !failed(w, s.db.Create(&shelf).Error) {
		respond(w, http.StatusCreated, shelf)
	}
}

func (s *server) listShelves(w http.ResponseWriter, r *http.Request) {
	var shelves []Shelf
	if !failed(w, s.ownShelves(r).Order("label").Find(&shelves).Error) {
		respond(w, http.StatusOK, shelves)
	}
}

func (s *server) showShelf(w http.ResponseWriter, r *http.Request) {
	var shelf Shelf
	if !failed(w, s.ownShelves(r).Preload("Books").Take(&shelf, "id = ?", chi.URLParam(r, "shelfID")).Error) {
		respond(w, http.StatusOK, shelf)
	}
}
