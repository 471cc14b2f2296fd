"""Where Celery's defaults are not reeltag's."""

import ssl

import pytest
from redis import SSLConnection

from workers.distributed import _celery


@pytest.mark.parametrize("options", ["", "?ssl_cert_reqs=required", "?ssl_ca_certs=own.pem"])
def test_redis_over_tls_must_prove_who_it_is(options):
    connection = _celery(f"rediss://:password@127.0.0.1/0{options}", []).connection_for_write()
    client = SSLConnection(**connection.ssl)
    assert (client.cert_reqs, client.check_hostname) == (ssl.CERT_REQUIRED, True)


def test_broker_of_another_program_is_not_used(monkeypatch):
    monkeypatch.setenv("CELERY_BROKER_URL", "redis://127.0.0.1/7")
    assert _celery("redis://127.0.0.1/0", []).connection_for_write().virtual_host == "0"
