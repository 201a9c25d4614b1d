from fastapi import APIRouter

router = APIRouter()
joining = APIRouter()
