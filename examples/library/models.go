package main

import (
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
)

// Member is someone who can log in.
type Member struct {
	ID           uint   `json:"id"`
	Email        string `json:"email" gorm:"uniqueIndex"`
	Salt         string `json:"-"`
	PasswordHash []byte `json:"-"`
}

// Session is one login.
type Session struct {
	Token    string `json:"token" gorm:"primaryKey"`
	MemberID uint   `json:"-"`
	Member   Member `json:"-"`
}

// Shelf holds some of a member's books.
type Shelf struct {
	ID       uint   `json:"id"`
	MemberID uint   `json:"-" gorm:"index"`
	Label    string `json:"label"`
	Books    []Book `json:"books,omitempty"`
}

// Book stands on one shelf.
type Book struct {
	ID        uint   `json:"id"`
	ShelfID   uint   `json:"shelf_id" gorm:"index"`
	Title     string `json:"title"`
	PageCount int    `json:"pages"`
	Status    string `json:"status"`
}

func openDatabase(file string) (*gorm.DB, error) {
	db, err := gorm.Open(sqlite.Open(file), &gorm.Config{TranslateError: true})
	if err != nil {
		return nil, err
	}
	return db, db.AutoMigrate(&Member{}, &Session{}, &Shelf{}, &Book{})
}
